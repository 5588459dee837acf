// A variable, a template expression or a mask: $TOKEN, ${TOKEN}, {{ token }}, <token>, %TOKEN%, [SECRET].
const TEMPLATE =
  /^(?:[<{[(]|\$(?:[{(]|[a-zA-Z_][a-zA-Z_:.]*$|[A-Z_][A-Z\d_]*$|\d$)|%(?:\w+%|[sv(])|#\{|@\w+@$|__\w+__$)|\$\{|\{\{|\[[A-Z_\d]{3,}\]/;
const ELISION = /x{4}|X{4}|\*{3}|\.{3}|…|•|^(?:x+|X+|\*+|[-_.?#]+|0+)$/;
const INSTRUCTION =
  /(?<![a-z])(?:your|insert|replace|enter|paste|placeholder|redacted|todo|tbd)(?![a-z\d])|^your|^(?:my|mon|mi|mein)[_-][a-z_-]*(?:password|key|token|secret)$|[_ -]here$|(?:key|token|password|secret)here$/i;
const ENVIRONMENT_VARIABLE_NAME = /^[A-Z]+\d?(?:_[A-Z]+\d?)+$/;
// The name of the field, with a generic qualifier at most: password, myPassword, example-api-key.
const FIELD_NAME =
  /^(?:(?:my|the|a|some|example|sample|dummy|fake|new|old|user|db|api|access|auth|client|secret|private|hashed|app|bearer)[_ -]?)*(?:pass(?:w(?:or)?d|phrase)?|pwd?|token|key|value|(?<=.)secret)$/i;
/** Keywords, type names and descriptions that follow a field name in code and documentation. */
const KEYWORD =
  /^(?:null|nil|none|undefined|true|false|yes|no|on|off|n\/a|str|string|text|bytes|int|number|bool|boolean|any|object|char|varchar|required|optional|empty|blank|hidden|unknown|default|enabled|disabled|secretstr|securestring|await|new|function|lambda)$/i;

/** Whether `value` stands for a secret without being one. */
export function isPlaceholder(value: string): boolean {
  return (
    isTemplateOrElided(value) || [ENVIRONMENT_VARIABLE_NAME, FIELD_NAME, KEYWORD].some((pattern) => pattern.test(value))
  );
}

function isTemplateOrElided(value: string): boolean {
  return TEMPLATE.test(value) || ELISION.test(value) || INSTRUCTION.test(value);
}

/** The same for a token with a vendor's prefix, whose random characters may contain a short repetition or word. */
export function isPlaceholderToken(token: string): boolean {
  return /x{8}|X{8}|0{16}|[_-]your[_-]|[_-]here$/i.test(token);
}
