package dev.lockstep.targets.vc4;

import dev.lockstep.compiler.ir.Builder;
import dev.lockstep.compiler.ir.Kernel;
import dev.lockstep.compiler.ir.Op;
import dev.lockstep.compiler.ir.Parameter;
import dev.lockstep.compiler.ir.Type;
import dev.lockstep.compiler.ir.Value;
import dev.lockstep.compiler.pass.WordPairs;
import dev.lockstep.compiler.run.Grid;
import dev.lockstep.vc4.isa.Chip;
import java.util.ArrayList;
import java.util.List;

/**
 * The words that a host gives each QPU: a header, and then the arguments in order. In the IR each
 * is a leaf, and those that no other target has are arguments with negative numbers.
 */
final class Uniforms {
  static final int QPU = -1;
  static final int SCRATCH = -2;
  static final int CODE = -3;

  /** A leaf, and what a host is told about it. */
  record Word(Op op, int number, String meaning) {}

  private Uniforms() {}

  static Value leaf(Builder out, int number) {
    return number == QPU
        ? out.bounded(Op.ARGUMENT, QPU, 0, Chip.QPUS - 1)
        : out.leaf(Op.ARGUMENT, Type.I32, number);
  }

  /** Returns the number of a parameter's second word, as {@link WordPairs} has it. */
  static int second(Kernel.Signature kernel, int parameter) {
    return kernel.parameters().size() + parameter;
  }

  static List<Word> of(Kernel.Signature kernel) {
    List<Word> words = new ArrayList<>();
    words.add(new Word(Op.ARGUMENT, QPU, "this QPU's place in the launch, from 0"));
    words.add(new Word(Op.ARGUMENT, SCRATCH, "the address of the scratch memory"));
    words.add(new Word(Op.ARGUMENT, CODE, "the address of this code"));
    words.add(new Word(Op.WORK_DIM, 0, "the number of dimensions"));
    for (int d = 0; d < Grid.DIMENSIONS; d++) {
      words.add(new Word(Op.GLOBAL_SIZE, d, "global size " + d + ", at least 1"));
    }
    for (int d = 0; d < Grid.DIMENSIONS; d++) {
      words.add(new Word(Op.GLOBAL_OFFSET, d, "global offset " + d));
    }
    for (int i = 0; i < kernel.parameters().size(); i++) {
      Parameter parameter = kernel.parameters().get(i);
      String name = parameter.name();
      if (parameter.kind() == Parameter.Kind.LOCAL) {
        words.add(new Word(Op.ARGUMENT, i, "the address of a copy of " + name + " for each team"));
        words.add(new Word(Op.ARGUMENT, second(kernel, i), "the bytes from one copy to the next"));
      } else if (parameter.kind() != Parameter.Kind.NUMBER) {
        words.add(new Word(Op.ARGUMENT, i, "the address of " + name));
      } else if (parameter.bytes() == Long.BYTES) {
        words.add(new Word(Op.ARGUMENT, i, "the low word of " + name));
        words.add(new Word(Op.ARGUMENT, second(kernel, i), "the high word of " + name));
      } else {
        words.add(new Word(Op.ARGUMENT, i, parameter.typeName() + " " + name));
      }
    }
    return words;
  }
}
