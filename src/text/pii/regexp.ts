/** Runs a sticky or global pattern from `offset`. A sticky lookbehind tests the text before `offset`. */
export function matchAt(pattern: RegExp, text: string, offset: number): RegExpExecArray | null {
  pattern.lastIndex = offset;
  return pattern.exec(text);
}

export function testAt(pattern: RegExp, text: string, offset: number): boolean {
  pattern.lastIndex = offset;
  return pattern.test(text);
}

export function extractDigits(text: string): string {
  return text.replace(/\D/g, '');
}
