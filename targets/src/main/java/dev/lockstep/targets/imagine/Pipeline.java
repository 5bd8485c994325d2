package dev.lockstep.targets.imagine;

/**
 * How a kernel's loop came out.
 *
 * @param interval the cycles from one iteration to the next, or 0 if the kernel has loops of its
 *     own
 * @param bound the least that the units and the recurrences allow, before anything is spilt
 * @param copies how many iterations the loop is written out for
 * @param instructions in the whole listing
 */
public record Pipeline(int interval, int bound, int copies, int instructions) {}
