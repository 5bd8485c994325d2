package dev.lockstep.mncore2.arith;

/**
 * The meaning of an operation on one lane. Inputs arrive sign-extended from the lane's width, and
 * the caller cuts the result to it.
 */
@FunctionalInterface
public interface LaneOp {
  long apply(long x, long y);
}
