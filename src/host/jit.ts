/** Most runs are short, so code still has to be ten times as hot as usual. */
const JIT_RELUCTANCE = 10;

/** The executable starts with its compiler to machine code all but off, which suits only a hook that records. */
export const allowCompiling = (): void => Bun.unsafe.setJITPolicy(JIT_RELUCTANCE);
