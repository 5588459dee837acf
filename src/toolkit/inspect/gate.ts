import { defineOperation, type LibraryOptions, type Params, runOperation } from '../operation.ts';
import { checkChoice, createInputError } from '../options/checks.ts';
import { list, nonEmptyText, optional, text, toggle, withDefault } from '../options/declare-option.ts';
import { readJsonObject } from '../reports/report-file.ts';
import { isJsonObject } from '../rows/json-values.ts';

const OPERATORS = ['==', '!=', '<=', '>=', '<', '>'] as const;
const SEVERITIES = ['error', 'warn'] as const;

export interface GateRule {
  name?: string;
  /** A path into the report, with dots between its keys. */
  metric: string;
  op: (typeof OPERATORS)[number];
  value: number | string | boolean | null;
  severity?: (typeof SEVERITIES)[number];
  enabled?: boolean;
}

const INPUT_FILE = { valueName: 'file', role: 'input' } as const;

const OPTIONS = {
  stats: optional(nonEmptyText(), 'a report of `stats`, or of any other command except `compare`', INPUT_FILE),
  compare: optional(nonEmptyText(), 'a report of `compare`', INPUT_FILE),
  rules: optional(nonEmptyText(), 'a rules file', INPUT_FILE),
  inlineRules: withDefault(list(text()), [], 'a metric, an operator and a value; append :warn for a warning', {
    flag: 'inline-rule',
    valueName: 'rule',
  }),
  strict: toggle('fail on warnings too'),
};

export interface RuleResult extends Required<Omit<GateRule, 'value'>> {
  expected_value: GateRule['value'];
  actual_value: unknown;
  /** `error` means that the rule could not be checked, which fails the gate whatever its severity. */
  status: 'pass' | 'fail' | 'warn_fail' | 'error' | 'skipped';
  message: string;
}

export interface GateResult {
  /** `warn` fails the gate only when it is strict. */
  overall_status: 'pass' | 'warn' | 'fail' | 'error';
  exit_code: 0 | 1;
  strict: boolean;
  summary: Record<'total_rules' | 'passed' | 'failed' | 'warned' | 'errored' | 'skipped', number>;
  evaluated_rules: RuleResult[];
}

export interface GateReport extends GateResult {
  input_mode: 'stats' | 'compare';
  rules_path: string | null;
  /** The names of the violated `warn` rules. */
  warnings: string[];
}

export const operation = defineOperation({
  options: OPTIONS,
  examples: [
    'gate --stats stats.json --rules gate_rules.json',
    'gate --compare compare.json --inline-rule "counts_diff.invalid_json_rows.delta<=0"',
  ],
  run: evaluateReportFile,
  // Standard input can be read only once, so `run` validates those rules.
  validate: (params) => params.rules === '-' || loadRules(params),
  getFailure: ({ exit_code, summary }) =>
    exit_code !== 0 && `${summary.total_rules - summary.passed - summary.skipped} rules did not pass`,
});

export type GateOptions = LibraryOptions<typeof OPTIONS>;

export const gateFiles = (options: GateOptions): Promise<GateReport> => runOperation(operation, options);

async function evaluateReportFile(params: Params<typeof OPTIONS>): Promise<GateReport> {
  const rules = await loadRules(params);
  const mode = params.stats === undefined ? 'compare' : 'stats';
  const report = await readJsonObject(params[mode] as string, 'a report');
  const createResult = evaluateGate(report, rules, params);
  const warnings = createResult.evaluated_rules.filter(({ status }) => status === 'warn_fail').map(({ name }) => name);
  return { input_mode: mode, rules_path: params.rules ?? null, ...createResult, warnings };
}

/** Reads and validates the rules. */
async function loadRules({ stats, compare, rules: path, inlineRules }: Params<typeof OPTIONS>): Promise<GateRule[]> {
  if ((stats === undefined) === (compare === undefined)) throw createInputError('Give one of --stats and --compare.');
  const rules: GateRule[] = [];
  if (path !== undefined) {
    const { version = 1, mode, rules: fileRules } = await readJsonObject(path, 'a rules file');
    if (version !== 1) throw createInputError(`${path} must have "version": 1.`);
    if (!Array.isArray(fileRules)) throw createInputError(`${path} must have a list of "rules".`);
    const inputMode = stats === undefined ? 'compare' : 'stats';
    if (mode && mode !== inputMode)
      throw createInputError(`The mode of ${path} is not "${inputMode}", so it does not fit --${inputMode}.`);
    rules.push(...fileRules);
  }
  return checkRules([...rules, ...inlineRules.map(parseInlineRule)]);
}

function parseInlineRule(text: string, index: number): GateRule {
  const parts = /^([^=!<>]+)(==|!=|<=|>=|<|>)([^=<>].*?)(?::(warn|error))?$/.exec(text.trim());
  if (!parts) throw createInputError(`The rule ${JSON.stringify(text)} should look like valid_json_rows>=1000.`);
  const [, metric, op, literal, severity] = parts;
  return {
    name: `inline_${index + 1}`,
    metric: metric.trim(),
    op,
    value: parseLiteral(literal.trim()),
    severity,
  } as GateRule;
}

const KEYWORD_VALUES = new Map(Object.entries({ true: true, false: false, null: null, none: null }));

function parseLiteral(literal: string): GateRule['value'] {
  if (Number.isFinite(Number(literal))) return Number(literal);
  const word = KEYWORD_VALUES.get(literal.toLowerCase());
  return word === undefined ? literal.replace(/^(["'])(.*)\1$/, '$2') : word;
}

function checkRules(rules: GateRule[]): GateRule[] {
  for (const [index, rule] of rules.entries()) {
    const label = `rule ${index + 1}`;
    if (typeof rule?.metric !== 'string' || rule.value === undefined)
      throw createInputError(`${label} needs a metric and a value.`);
    checkChoice(`The op of ${label}`, rule.op, OPERATORS);
    checkChoice(`The severity of ${label}`, rule.severity ?? 'error', SEVERITIES);
  }
  if (rules.every(({ enabled }) => enabled === false)) {
    throw createInputError('There is no rule to check. Give --rules or --inline-rule, with at least one rule enabled.');
  }
  return rules;
}

export function evaluateGate(
  report: object,
  rules: GateRule[],
  { strict = false }: { strict?: boolean } = {},
): GateResult {
  const results = checkRules(rules).map((rule, index) => evaluateRule(report, rule, index));
  const countStatus = (expectedStatus: RuleResult['status']): number =>
    results.filter(({ status }) => status === expectedStatus).length;
  const summary = {
    total_rules: results.length,
    passed: countStatus('pass'),
    failed: countStatus('fail'),
    warned: countStatus('warn_fail'),
    errored: countStatus('error'),
    skipped: countStatus('skipped'),
  };
  const status = summary.errored ? 'error' : summary.failed ? 'fail' : summary.warned ? 'warn' : 'pass';
  const passes = status === 'pass' || (status === 'warn' && !strict);
  return { overall_status: status, exit_code: passes ? 0 : 1, strict, summary, evaluated_rules: results };
}

function evaluateRule(report: object, rule: GateRule, index: number): RuleResult {
  const { name = `rule_${index + 1}`, metric, op, value, severity = 'error', enabled = true } = rule;
  const actual = getMetric(report, metric);
  const createResult = (status: RuleResult['status'], message: string): RuleResult => ({
    ...{ name, metric, op, severity, enabled },
    ...{ expected_value: value, actual_value: actual ?? null, status, message },
  });
  if (enabled === false) return createResult('skipped', 'disabled');
  if (actual === undefined) return createResult('error', `metric not found: ${metric}`);
  const isSatisfied = compare(actual, op, value);
  const message = `${JSON.stringify(actual)} ${op} ${JSON.stringify(value)}`;
  if (isSatisfied === undefined) return createResult('error', `cannot compare: ${message}`);
  return createResult(isSatisfied ? 'pass' : severity === 'warn' ? 'warn_fail' : 'fail', message);
}

/** Undefined when the two cannot be compared. Anything can be compared with an expected null. */
function compare(actual: unknown, op: GateRule['op'], expected: GateRule['value']): boolean | undefined {
  if (op === '==' || op === '!=') {
    return expected === null || typeof actual === typeof expected ? (actual === expected) === (op === '==') : undefined;
  }
  if (typeof actual !== 'number' || typeof expected !== 'number') return undefined;
  return { '<': actual < expected, '<=': actual <= expected, '>': actual > expected, '>=': actual >= expected }[op];
}

/** Unlike `getFieldByPath`, allows dots in a key at any depth, as in the category `example.com`. */
function getMetric(value: unknown, path: string): unknown {
  if (!isJsonObject(value)) return undefined;
  if (Object.hasOwn(value, path)) return value[path];
  for (let dot = path.indexOf('.'); dot !== -1; dot = path.indexOf('.', dot + 1)) {
    const key = path.slice(0, dot);
    const found = Object.hasOwn(value, key) ? getMetric(value[key], path.slice(dot + 1)) : undefined;
    if (found !== undefined) return found;
  }
  return undefined;
}
