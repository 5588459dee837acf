// Calculations and amounts that have the layout of a phone number or a Social Security number.
import { testAt } from './regexp.ts';

const UNIT_SYMBOLS =
  '[kmgtp]i?b|[kmg]?hz|[kcm]m|[km]?m[²³]|[km]g|[kmgt]wh?|ms|usd|eur|gbp|chf|jpy|cny|inr|rub|руб|км|кг';
const UNIT_WORDS = `(?:kilo|centi|milli)?met(?:er|re)s|miles|feet|(?:kilo)?grams|tons|tonnes|lit(?:er|re)s|barrels|acres|hectares|\
bytes|bits|seconds|times|users|units|people|inhabitants|views|votes|points|tokens|rows|records|dollars|euros?|pounds|yen`;
const UNIT = new RegExp(
  String.raw` ?(?:[%‰°$€£¥₹₽元円원](?![\da-z])|(?!(?-i:Ms|[A-Z][a-z]{2}))(?:${UNIT_SYMBOLS}|${UNIT_WORDS})(?![a-zà-ÿа-я]|\.? ?\d|:))`,
  'iy',
);

/** Whether a unit of measurement, a currency or a counted noun follows `offset`. */
export function hasUnit(text: string, offset: number): boolean {
  return testAt(UNIT, text, offset);
}

const SUBTRACTION = /^[1-9]\d*-[1-9]\d*-[1-9]\d*$/;
const OPERATOR_BEFORE =
  /(?<=(?:(?<![\w?&])(?![mptf] )[a-z]\d? ?[-+*/]?=|(?<!\d-\d+)\d ?[*×÷^]|(?<!\d-\d+)\d [+/]) ?\(?)/y;
const OPERATOR_AFTER = /\)? ?(?:={1,2}|[*×÷^]| \+ ) ?-?\d+(?![ .-]?\d)/y;
const ASSIGNMENT_BEFORE = /(?<=\w = \(?|return |print\()/y;
const ROUND_TERMS = /^\d+0-\d+0-\d+00$/;

/** Whether the three hyphenated numbers from `start` to `end` are a subtraction, as in `x = 100-200-3000`. */
export function isSubtraction(text: string, start: number, end: number): boolean {
  const value = text.slice(start, end);
  if (!SUBTRACTION.test(value)) return false;
  if (testAt(OPERATOR_BEFORE, text, start) || testAt(OPERATOR_AFTER, text, end)) return true;
  // No North American area code begins with 1.
  return ROUND_TERMS.test(value) && (value[0] === '1' || testAt(ASSIGNMENT_BEFORE, text, start));
}
