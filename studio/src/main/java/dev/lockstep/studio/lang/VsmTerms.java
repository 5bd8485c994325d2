package dev.lockstep.studio.lang;

import static java.util.Objects.requireNonNull;

import dev.lockstep.mncore2.isa.AluOp;
import dev.lockstep.mncore2.isa.L1Mode;
import dev.lockstep.mncore2.isa.L2Form;
import dev.lockstep.mncore2.isa.MauOp;
import dev.lockstep.mncore2.isa.Opcode;
import dev.lockstep.mncore2.isa.Opcodes;
import dev.lockstep.mncore2.isa.Reduction;
import dev.lockstep.studio.lang.Language.Term;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Puts MN-Core 2's instruction table into words. */
final class VsmTerms {
  private static final String OTHERS =
      """
      $aluf | The ALU's result of the step before.
      $mauf | The MAU's result of the step before.
      $lbf | What the PE received from L1BM in the step before.
      $mreadf | The matrix columns that were read in the step before.
      $lbi | The turnaround register: what the PEs last sent towards L1BM.
      $nowrite | No destination: the result is only forwarded.
      $peid | The PE's number in its L1B, 0 to 63, in every lane.
      $subpeid | The PE's number in its MAB, 0 to 3, in every lane.
      $mabid | The MAB's number in its L1B, 0 to 15, in every lane.
      $l1bid | The L1B's number in its L2B, 0 to 7, in every lane.
      $l2bid | The L2B's number on the chip, 0 to 7, in every lane.
      $msb1 | Only the highest bit of every lane.
      $omr | Stores the result's flags in an entry of the mask register, 1 to 15.
      $imr $llimr | Lets through only the lanes whose flags are set in an entry of the mask register.
      $lx $ly $llx $lly | A plane of the matrix register, from a row or a column on.
      mask | Applies a mask to the writes of the following lines, until `mask 0`.
      quit | Ends the program. The rest of the file is ignored.
      """;

  static final List<Term> ALL =
      Stream.concat(
              Opcodes.mnemonics().stream()
                  .sorted()
                  .map(name -> new Term(name, describe(requireNonNull(Opcodes.find(name))))),
              Words.table(OTHERS).stream())
          .toList();

  private VsmTerms() {}

  private static String describe(Opcode opcode) {
    return switch (opcode) {
      case Opcode.Alu(AluOp op, var precision, boolean unsigned) ->
          "ALU: "
              + meaning(op)
              + (op.types() == AluOp.Types.NONE
                  ? "."
                  : ", in "
                      + (unsigned ? "unsigned " : "")
                      + "lanes of "
                      + precision.bits()
                      + " bits.")
              + " Inputs: "
              + op.inputs()
              + ".";
      case Opcode.Mau(MauOp op, var precision, boolean lowerPes, boolean narrow) ->
          "MAU: "
              + (op.isMatrix() ? "matrix * a" : op.readsB() ? "a * b" : "a")
              + (op.readsC() ? " + c" : "")
              + ", in "
              + Words.plain(precision)
              + " precision."
              + (precision.bits() == Long.SIZE && op.multiplies()
                  ? " Only PEs " + (lowerPes ? "2 and 3" : "0 and 1") + " of a MAB get the product."
                  : "")
              + (narrow ? " The result is rounded to the next smaller precision." : "");
      case Opcode.Matrix(boolean write, var precision) ->
          (write ? "Writes rows to" : "Reads columns of")
              + " the matrix register, which holds "
              + precision.matrixSize()
              + " rows in "
              + Words.plain(precision)
              + " precision.";
      case Opcode.L1(L1Mode mode, Reduction reduction, _) ->
          "Between L1BM and the PEs: " + meaning(mode) + "." + meaning(reduction);
      case Opcode.L2(L2Form form, Reduction reduction) ->
          (form == L2Form.MULTICAST
                  ? "From some L1BMs to the others: "
                  : "Between L2BM and L1BM: " + form.l2Stride() + " long words of L2BM and ")
              + form.l1Stride()
              + " of each L1BM a cycle."
              + meaning(reduction);
      case Opcode.Mv(var mode, Reduction reduction) ->
          "MV, on a line of its own, among PDM ($p), DRAM ($d) and L2BM ($c). Forms: "
              + String.join(", ", mode.forms())
              + "."
              + meaning(reduction);
      case Opcode.Plain plain -> meaning(plain);
    };
  }

  private static String meaning(@Nullable Reduction reduction) {
    return reduction == null
        ? ""
        : " Reduces by "
            + Words.plain(reduction.op())
            + " in lanes of "
            + reduction.precision().bits()
            + " bits.";
  }

  private static String meaning(L1Mode mode) {
    return switch (mode) {
      case PE_BROADCAST -> "one long word a cycle for all 64 PEs";
      case MAB -> "four long words a cycle, one for each PE of a MAB, shared by the 16 MABs";
      case FOUR_MABS -> "16 long words a cycle, four for each run of four MABs";
      case DISTRIBUTE -> "64 long words a cycle, one for each PE";
    };
  }

  private static String meaning(Opcode.Plain plain) {
    return switch (plain) {
      case NOP ->
          "A step that does nothing, and keeps the forwarded values. nop/3 is three of them.";
      case NO_FORWARD -> "Keeps the forwarded values of the step before through this one.";
      case WAIT -> "Waits for the MV with a tag.";
      case MV_NOP -> "An MV that moves nothing.";
      case FROM_ONE_L1B -> "Copies from one L1BM to L2BM.";
      case DAR_SEND -> "Sends DRAM addresses from L2BM towards the DAR.";
      case DAR_WRITE -> "Writes four of the addresses that were sent to the DAR.";
    };
  }

  private static String meaning(AluOp op) {
    return switch (op) {
      case ADD -> "x + y";
      case SUB -> "x - y";
      case INC -> "x + 1";
      case DEC -> "x - 1";
      case NOT, AND, OR, XOR -> "bitwise " + op.mnemonic();
      case MAX, FLOAT_MAX -> "the greater of x and y";
      case MIN, FLOAT_MIN -> "the lesser of x and y";
      case PASSA -> "x as it is";
      case SHIFT_LEFT, SHIFT_RIGHT, ROTATE_LEFT, ROTATE_RIGHT -> Words.plain(op) + " of x by y";
      case LOGICAL_NOT -> "1 if x is 0, or else 0";
      case RSQRT -> "an estimate of 1 / sqrt(x)";
      case TO_NEXT_PE, TO_PREVIOUS_PE ->
          "x moves "
              + Words.plain(op).replace("to", "to the").replace(" pe", " PE")
              + " of the MAB";
      case PACKBIT -> "x shifted left by one, with the highest bit of y below it";
      case RELU, RELU0 -> "y if x's highest bit is clear, or else -0";
      case RELU1, RELU2, RELU3 ->
          "y, or -0 if x has a 1 at "
              + op.mnemonic().substring("relu".length())
              + " below its highest bit";
      case LEAKY_HALF -> "y, halved if x is negative";
      case LEAKY_EIGHTH -> "y, divided by 8 if x is negative";
      case LEAKY_DOUBLE -> "y, doubled if x is negative";
      case BLOCK_FLOAT, EXTENDED_BLOCK_FLOAT ->
          "x as " + Words.plain(op) + "s, which the matrix product needs";
      case ZERO -> "zero";
      case FLOOR -> "x rounded down";
      case FLOAT_TO_INTEGER -> "x as an integer, cut toward zero";
      case IMMEDIATE -> "a constant, such as f\"1.5\" or i\"7\"";
    };
  }
}
