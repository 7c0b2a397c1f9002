/** Entry of the demo. It uses only Gistlet's public API. */
import { setUpChatTab } from "./chat-tab";
import { byId } from "./dom";
import { refreshOutlook } from "./outlook";
import { setUpSummarizeTab } from "./summarize-tab";

const ARROWS: Record<string, number> = { ArrowLeft: -1, ArrowRight: 1 };

function setUpTabs(): void {
  const tabs = [...document.querySelectorAll<HTMLElement>("[role=tab]")];
  const select = (chosen: HTMLElement) => {
    for (const tab of tabs) {
      tab.ariaSelected = `${tab === chosen}`;
      tab.tabIndex = tab === chosen ? 0 : -1;
      byId(tab.getAttribute("aria-controls") as string).hidden = tab !== chosen;
    }
    chosen.focus();
    refreshOutlook();
  };
  tabs.forEach((tab, index) => {
    tab.onclick = () => select(tab);
    tab.onkeydown = ({ key }) => {
      if (key in ARROWS) select(tabs[(index + ARROWS[key] + tabs.length) % tabs.length]);
    };
  });
}

if (isSecureContext) {
  setUpTabs();
  setUpSummarizeTab();
  setUpChatTab();
  byId("clear-cache").onclick = () => Gistlet.clearCache().then(refreshOutlook);
} else {
  byId("source-problem").textContent = "The Summarizer API needs a page served over https or from localhost.";
}
