package dev.lockstep.mncore2.tensor;

import dev.lockstep.core.Tensor;

/**
 * A tensor whose elements are all values of one of the machine's types.
 *
 * @param elements in row-major order, as {@link ElementType} holds them
 */
public record TypedTensor(ElementType type, int[] shape, long[] elements) {
  public Tensor values() {
    return new Tensor(type.scalar(), shape, elements);
  }
}
