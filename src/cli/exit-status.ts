export const EXIT = {
  /** Also with warnings. */
  fine: 0,
  errors: 1,
  /** Wrong usage or unreadable input. */
  usage: 2,
  /** EX_SOFTWARE of sysexits.h. */
  bug: 70,
} as const;

export type ExitStatus = (typeof EXIT)[keyof typeof EXIT];
