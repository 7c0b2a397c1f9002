/** The model's tokenizer and chat template. */

import { Template } from "@huggingface/jinja";
import { Tokenizer } from "@huggingface/tokenizers";
import type { Model } from "../assets/manifest";

export class ChatTokenizer {
  readonly controlTokens: Record<string, number>;
  #plain: Tokenizer;
  #template: Template;

  constructor(
    file: Uint8Array,
    readonly model: Model,
  ) {
    const definition = JSON.parse(new TextDecoder().decode(file));
    const added: { content: string; id: number }[] = definition.added_tokens;
    this.controlTokens = Object.fromEntries(added.map((token) => [token.content, token.id]));
    // Without its added tokens, the tokenizer reads a control token in the user's text as ordinary characters.
    this.#plain = new Tokenizer({ ...definition, added_tokens: [] }, { clean_up_tokenization_spaces: false });
    this.#template = new Template(model.chatTemplate);
  }

  encode(text: string): number[] {
    return this.#plain.encode(text, { add_special_tokens: false }).ids;
  }

  decode(tokens: number[]): string {
    const known = tokens.filter((token) => this.#plain.id_to_token(token) !== undefined);
    return known.length ? this.#plain.decode(known) : "";
  }

  renderChat(system: string, user: string): string {
    const messages = [
      { role: "system", content: system },
      { role: "user", content: user },
    ];
    return this.#template.render({ ...this.model.templateTokens, messages, add_generation_prompt: true });
  }
}
