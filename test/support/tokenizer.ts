import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createTempDirectory } from './cli.ts';

export const createSpecialToken = (content, id) => ({ id, content, special: true, normalized: false });

/** A tokenizer.json in which each byte is a token, followed by `specialTokens` from id 256. */
export function createByteTokenizer(...specialTokens) {
  let unprintableCount = 0;
  const isPrintable = (byte) => (byte > 32 && byte < 127) || (byte > 160 && byte !== 173);
  const symbols = Array.from({ length: 256 }, (_, byte) =>
    String.fromCodePoint(isPrintable(byte) ? byte : 256 + unprintableCount++),
  );
  const byteLevel = { type: 'ByteLevel', add_prefix_space: false };
  return {
    added_tokens: specialTokens.map((token, index) => createSpecialToken(token, 256 + index)),
    normalizer: null,
    pre_tokenizer: byteLevel,
    post_processor: byteLevel,
    decoder: byteLevel,
    model: { type: 'BPE', vocab: Object.fromEntries(symbols.map((symbol, id) => [symbol, id])), merges: [] },
  };
}

/** Renders each message as `role:content` and one end token. */
export const TEXT_TEMPLATE =
  "{% for message in messages %}{{ message.role + ':' + message.content + eos_token }}{% endfor %}";

/** The files of a byte tokenizer, by name. An empty `template` gives a base model. */
export const createTokenizerFiles = (template = TEXT_TEMPLATE) => ({
  'tokenizer.json': JSON.stringify(createByteTokenizer('<|end|>')),
  'tokenizer_config.json': JSON.stringify({ eos_token: { content: '<|end|>' } }),
  ...(template && { 'chat_template.jinja': template }),
});

export function writeTokenizerDirectory(template) {
  const directory = createTempDirectory();
  for (const [name, text] of Object.entries(createTokenizerFiles(template))) writeFileSync(join(directory, name), text);
  return directory;
}
