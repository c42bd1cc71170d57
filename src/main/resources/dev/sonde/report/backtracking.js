// Tells the regular expressions that could hang the page. A link may carry one, and nothing can interrupt a match.

/** The ways in which `*` or `+` may match, in a name of a usual length. */
const WAYS_OF_A_REPEAT = 100;
const MAX_WAYS = 4 * WAYS_OF_A_REPEAT ** 3;

/** An escape, a class, the start of a group, a quantifier, or one character. */
const REGEXP_TOKEN = /\\.|\[(?:\\.|[^\]\\])*\]|\(\??|(?:[*+?]|\{\d+,?\d*\})\??|./gs;

/**
 * Whether it can match one text in too many ways, as when a repeated group holds a repeat or a choice.
 * @param {string} source of a valid expression
 */
export function mayHang(source) {
  // For each open group, the ways of: its closed alternatives, the open one without its last item, and that item.
  const groups = [{ closed: 0, open: 1, last: 1 }];
  const ways = (/** @type {typeof groups[0]} */ { closed, open, last }) => closed + open * last;
  for (const [token] of source.matchAll(REGEXP_TOKEN)) {
    const group = groups[groups.length - 1];
    if (token[0] === "(") {
      groups.push({ closed: 0, open: 1, last: 1 });
    } else if (token === "|") {
      Object.assign(group, { closed: ways(group), open: 1, last: 1 });
    } else if (token[0] === "?") {
      group.last += 1;
    } else if (/^([*+]|\{\d)/.test(token)) {
      const isFixed = /^\{\d+\}/.test(token);
      group.last = group.last > 1 ? Infinity : isFixed ? 1 : WAYS_OF_A_REPEAT;
    } else {
      const item = token === ")" && groups.length > 1 ? ways(groups.splice(-1)[0]) : 1;
      const outer = groups[groups.length - 1];
      outer.open *= outer.last;
      outer.last = item;
    }
  }
  return ways(groups[0]) > MAX_WAYS;
}
