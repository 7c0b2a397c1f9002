"""The interface's shape and its Web IDL conversions. Names carry the contract's item numbers."""

import pytest
from page_script import run

ATTRIBUTES = [
    "type",
    "format",
    "length",
    "preference",
    "sharedContext",
    "expectedInputLanguages",
    "expectedContextLanguages",
    "outputLanguage",
    "inputQuota",
]
METHODS = ["summarize", "summarizeStreaming", "measureInputUsage", "destroy"]
ENUMS = {
    "type": ["key-points", "tldr", "teaser", "headline"],
    "format": ["markdown", "plain-text"],
    "length": ["short", "medium", "long"],
    "preference": ["auto", "speed", "capability"],
}


def test_c1_the_classes_cannot_be_constructed(js):
    assert (
        js("return outcomes(() => new Summarizer(), () => new CreateMonitor())") == ["throws TypeError"] * 2
    )


def test_c1_a_worker_gets_no_summarizer(page, host):
    host.pages["/probe.js"] = """
      const before = [self.Summarizer, self.CreateMonitor];
      importScripts("gistlet.js");
      postMessage(before[0] === self.Summarizer && before[1] === self.CreateMonitor);"""
    script = """
      const worker = new Worker("probe.js");
      return new Promise((resolve) => worker.onmessage = worker.onerror = (e) =>
        resolve(e.data ?? e.message));"""
    assert run(host.open(page), script) is True


def test_c1_an_insecure_page_gets_no_summarizer_and_is_told_why(page, tiny_bundle):
    page.goto("data:text/html,insecure")
    with page.expect_console_message() as warning:
        page.add_script_tag(path=tiny_bundle / "gistlet.js")
    assert page.evaluate("[isSecureContext, typeof Summarizer]") == [False, "undefined"]
    assert "https" in warning.value.text


def test_c2_statics_need_no_receiver(js):
    script = "const {create, availability} = Summarizer; return [await availability(), (await create()).type]"
    assert js(script) == ["available", "key-points"]


def test_c3_c52_instances_have_exactly_the_specified_members(js):
    script = """
      const summarizer = await Summarizer.create();
      return {
        identity: [summarizer instanceof Summarizer, `${summarizer}`, Summarizer.name, CreateMonitor.name],
        own: Reflect.ownKeys(summarizer),
        members: Object.keys(Summarizer.prototype).sort(),
        statics: Object.keys(Summarizer).sort(),
        arities: [Summarizer.create, ...methods.map((name) => summarizer[name])].map((each) => each.length),
      };"""
    assert js(script, methods=METHODS) == {
        "identity": [True, "[object Summarizer]", "Summarizer", "CreateMonitor"],
        "own": [],
        "members": sorted(ATTRIBUTES + METHODS),
        "statics": ["availability", "create"],
        "arities": [0, 1, 1, 1, 0],
    }


def test_c4_attributes_are_getters_that_never_change(js):
    script = """
      const options = {type: "teaser", expectedInputLanguages: ["en"]};
      const summarizer = await Summarizer.create(options);
      options.type = "tldr";
      options.expectedInputLanguages.push("es");
      const writable = names.filter((name) => Reflect.set(summarizer, name, "changed"));
      return [writable, summarizer.type, summarizer.expectedInputLanguages];"""
    assert js(script, names=ATTRIBUTES) == [[], "teaser", ["en"]]


@pytest.mark.parametrize("name", ENUMS)
def test_c5_each_enum_has_its_default_and_its_values(js, name):
    script = """
      const read = async (value) => (await Summarizer.create({[name]: value}))[name];
      return Promise.all([undefined, ...values].map(read));"""
    assert js(script, name=name, values=ENUMS[name]) == [ENUMS[name][0], *ENUMS[name]]


@pytest.mark.parametrize(
    "options",
    ["{type: 'tl;dr'}", "{type: 'TLDR'}", "{format: 'html'}", "{length: ''}", "{preference: 'fast'}"],
)
def test_c6_other_enum_strings_are_type_errors(js, options):
    script = f"return outcomes(() => Summarizer.create({options}), () => Summarizer.availability({options}))"
    assert js(script) == ["rejects TypeError"] * 2


def test_c7_dictionaries_follow_web_idl(js):
    create = "return outcomes(...[{}].map((options) => () => Summarizer.create(options)))".format
    assert js(create("undefined, null, {unknown: 1}, {type: undefined, signal: undefined}")) == ["ok"] * 4
    assert js(create("1, 'tldr', true, {type: null}, {signal: null}")) == ["rejects TypeError"] * 5
    null_context, word_context, no_context, shared = js("""
      const summarizer = await Summarizer.create();
      const usages = [null, "null", undefined]
        .map((context) => summarizer.measureInputUsage(text, {context}));
      return [...await Promise.all(usages),
        (await Summarizer.create({sharedContext: null})).sharedContext];""")
    assert null_context == word_context > no_context
    assert shared == "null"


def test_c8_input_is_required_and_stringified(js):
    script = """
      const summarizer = await Summarizer.create();
      const values = [undefined, null, 12345.678, {toString: () => text}];
      const usage = (inputs) => Promise.all(inputs.map((input) => summarizer.measureInputUsage(input)));
      return [
        await outcomes(...calls(summarizer)),
        await outcomes(...calls(summarizer, Symbol())),
        await outcomes(...calls(summarizer, "A lone \\ud800 surrogate is legal.", {context: "\\udc00"})),
        await usage(values),
        await usage(values.map(String)),
      ];"""
    missing, symbol, surrogate, converted, strings = js(script)
    assert missing == symbol == ["rejects TypeError", "rejects TypeError", "throws TypeError"]
    assert surrogate == ["ok"] * 3
    assert converted == strings


def test_c9_lists_signals_and_monitors_are_checked(js):
    script = """
      const frame = document.body.appendChild(document.createElement("iframe"));
      const attempts = await outcomes(...[
        {expectedInputLanguages: new Set(["en"]), expectedContextLanguages: ["en"].values()},
        {signal: new frame.contentWindow.AbortController().signal},
        {expectedInputLanguages: "en"},
        {expectedContextLanguages: {length: 1, 0: "en"}},
        {signal: {aborted: false}},
        {monitor: {}},
      ].map((options) => () => Summarizer.create(options)));
      frame.remove();
      return attempts;"""
    assert js(script) == ["ok"] * 2 + ["rejects TypeError"] * 4


def test_c9_c11_each_method_reads_its_own_options_once_during_the_call(js):
    script = """
      const summarizer = await Summarizer.create();
      const namesRead = async (method) => {
        const names = [];
        const result = method(new Proxy({}, {get: (_, name) => void names.push(name)}));
        const duringCall = [...names];
        await result;
        return names.length === duringCall.length && names;
      };
      return Promise.all(
        [Summarizer.availability, Summarizer.create, (options) => summarizer.summarize(text, options)]
          .map(namesRead));"""
    core = sorted([*ENUMS, "expectedInputLanguages", "expectedContextLanguages", "outputLanguage"])
    assert js(script) == [core, [*core, "monitor", "sharedContext", "signal"], ["context", "signal"]]


def test_c10_a_wrong_receiver_rejects_promises_and_throws_elsewhere(js):
    script = """
      const stranger = Object.create(Summarizer.prototype);
      const getters = names.map((name) => () => stranger[name]);
      return outcomes(...calls(stranger, text), () => stranger.destroy(), ...getters);"""
    assert js(script, names=ATTRIBUTES) == ["rejects TypeError"] * 2 + ["throws TypeError"] * 11


def test_c12_c13_unset_attributes_and_frozen_lists(js):
    script = """
      const unset = await Summarizer.create({expectedContextLanguages: []});
      const set = await Summarizer.create({expectedInputLanguages: ["en"], expectedContextLanguages: ["es"]});
      return [
        [unset.expectedInputLanguages, unset.expectedContextLanguages, unset.outputLanguage]
          .map((v) => v === null),
        unset.sharedContext,
        ["expectedInputLanguages", "expectedContextLanguages"]
          .map((name) => Object.isFrozen(set[name]) && Array.isArray(set[name]) && set[name] === set[name]),
      ];"""
    assert js(script) == [[True] * 3, "", [True] * 2]
