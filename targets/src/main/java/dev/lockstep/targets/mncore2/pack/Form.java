package dev.lockstep.targets.mncore2.pack;

import static java.util.Objects.requireNonNull;

import dev.lockstep.compiler.schedule.Claim;
import dev.lockstep.core.Source;
import dev.lockstep.mncore2.asm.Assembler;
import dev.lockstep.mncore2.check.Touch;
import dev.lockstep.mncore2.isa.AluOp;
import dev.lockstep.mncore2.isa.Chip;
import dev.lockstep.mncore2.isa.L1Mode;
import dev.lockstep.mncore2.isa.L1bSet;
import dev.lockstep.mncore2.isa.L2Form;
import dev.lockstep.mncore2.isa.MauOp;
import dev.lockstep.mncore2.isa.Memory;
import dev.lockstep.mncore2.isa.Move;
import dev.lockstep.mncore2.isa.MvFields;
import dev.lockstep.mncore2.isa.MvLink;
import dev.lockstep.mncore2.isa.MvWord;
import dev.lockstep.mncore2.isa.Opcode;
import dev.lockstep.mncore2.isa.PeWord;
import dev.lockstep.mncore2.isa.Precision;
import dev.lockstep.mncore2.isa.Statement;
import dev.lockstep.mncore2.isa.Step;
import dev.lockstep.mncore2.isa.Unit;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What an expression does apart from its operands in the PE. It is found by assembling the
 * expression with stand-ins for those.
 */
final class Form {
  /** In {@link #usedWords}: as many as are wanted of the result. */
  static final int PASSED_ON = 0;

  final List<Claim> claims = new ArrayList<>();

  /** Its reads and writes above the PE's memories. */
  final List<Reach> reaches = new ArrayList<>();

  final List<Touch> touches;
  final Statement statement;

  /** For each input, how many words of a cycle matter. */
  final List<Integer> usedWords = new ArrayList<>();

  /** The unit that gives the PE a result, if one does. */
  @Nullable Unit unit;

  boolean sends;
  boolean turnsAround;
  boolean waits;
  boolean immediate;

  /** Whether it gives its one input, as it is or {@link #normalises normalised}. */
  boolean passes;

  /** Whether it sends one long word to the turnaround register alone, to come back unchanged. */
  boolean sendsPlainly;

  /** The precision of a result of the MAU that {@code vpassa} would leave as it is. */
  @Nullable Precision normalises;

  /** Whether the assembler wants all destinations at double width. */
  final boolean wideOnly;

  Form(Opcode opcode, String probe) {
    statement =
        Assembler.assembleLines(Source.of("<code>", probe)).entries().getFirst().statement();
    touches = Touch.of(statement);
    // The word of a turnaround read does not show its width.
    wideOnly = probe.contains("$llb") && probe.endsWith(Term.NOWHERE);
    Move move = statement.move();
    if (statement instanceof PeWord word) {
      step(opcode, word.decode());
      touches.forEach(touch -> Ports.addRecovery(touch, claims));
    } else if (move != null) {
      move(move);
    }
  }

  boolean isMove() {
    return statement instanceof MvWord;
  }

  private void hold(int... resources) {
    for (int resource : resources) {
      claims.add(Claim.exclusive(resource, 0));
    }
  }

  private void step(Opcode opcode, Step step) {
    if (step.darSend() != null || step.darWrite()) {
      throw new UnpackableException("the timing of the DAR is not published");
    }
    if (step.alu() != null) {
      alu(step.alu());
    } else if (step.mau() != null) {
      mau(step.mau());
    } else if (step.matrixWrite() != null) {
      writeMatrix(step.matrixWrite());
    } else if (opcode instanceof Opcode.Matrix) {
      unit = Unit.MATRIX_READ;
      hold(Ports.MATRIX_READ);
      readMatrix(step.matrixRead().plane());
      sharePrecision(step.matrixRead().precision());
    } else if (step.l1() != null) {
      l1(step.l1());
    } else if (step.l2() != null) {
      l2(step.l2());
    } else {
      waits = true;
      hold(Ports.WAIT);
      reaches.add(Reach.of(Reach.WAITS, 0, 1, true, false));
    }
  }

  private void alu(Step.Alu alu) {
    unit = Unit.ALU;
    hold(Ports.ALU);
    passes = alu.op() == AluOp.PASSA && !requireNonNull(alu.x()).converted();
    immediate = alu.op() == AluOp.IMMEDIATE;
    if (immediate) {
      hold(Ports.addresses(Memory.LM0));
    }
    if (alu.x() != null) {
      usedWords.add(alu.x().converted() ? Chip.BUS_WORDS : PASSED_ON);
    }
    if (alu.y() != null) {
      usedWords.add(alu.y().converted() ? Chip.BUS_WORDS : 2);
    }
  }

  private void mau(Step.Mau mau) {
    unit = Unit.MAU;
    hold(Ports.MAU);
    boolean plain =
        !mau.narrow()
            && (mau.precision() == Precision.DOUBLE || mau.precision() == Precision.SINGLE);
    normalises = plain ? mau.precision() : null;
    passes =
        plain && MauOp.of(mau) == MauOp.VECTOR_PASS && !mau.a().converted() && !mau.a().negated();
    sharePrecision(mau.precision());
    usedWords.add(factorWords(mau.a(), mau.precision()));
    if (mau.b() != null) {
      hold(Ports.MAU_SECOND_INPUT);
      usedWords.add(factorWords(mau.b(), mau.precision()));
    }
    if (mau.c() != null) {
      int words = mau.precision() == Precision.HALF ? Chip.BUS_WORDS : 2;
      usedWords.add(mau.c().converted() ? words / 2 : words);
    }
    if (mau.plane() != null) {
      readMatrix(mau.plane());
    }
  }

  private static int factorWords(Step.Operand factor, Precision precision) {
    return !factor.converted() ? 2 : precision == Precision.HALF ? Chip.BUS_WORDS : 1;
  }

  private void sharePrecision(Precision precision) {
    claims.add(new Claim(Ports.MAU_PRECISION, 0, precision.ordinal()));
  }

  private void readMatrix(Step.Plane plane) {
    hold(Ports.plane(plane));
    reaches.add(
        Reach.of(Reach.MATRIX, plane.ordinal() * Chip.MATRIX_ROWS, Chip.MATRIX_ROWS, false, false));
  }

  private void writeMatrix(Step.MatrixWrite write) {
    hold(Ports.MATRIX_WRITE, Ports.MAU_SECOND_INPUT, Ports.plane(write.plane()));
    sharePrecision(write.precision());
    usedWords.add(
        write.twoRows() ? Chip.BUS_WORDS : factorWords(write.source(), write.precision()));
    int rows = write.twoRows() ? 2 : 1;
    int size = write.precision().matrixSize();
    BitSet written = new BitSet();
    for (int i = 0; i < rows * Chip.CYCLES; i++) {
      int row = ((write.row() & -rows) + i) % size * (Chip.MATRIX_ROWS / size);
      written.set(write.plane().ordinal() * Chip.MATRIX_ROWS + row);
    }
    reaches.add(new Reach(Reach.MATRIX, Reach.runs(written), true, true));
  }

  private void l1(Step.L1Transfer transfer) {
    Step.Send send = transfer.send();
    turnsAround = transfer.onlyReceives();
    sends = send != null && !turnsAround;
    if (send != null && sends) {
      hold(Ports.FROM_PES, Ports.TURNAROUND);
      sendsPlainly =
          transfer.mode() == L1Mode.DISTRIBUTE && transfer.rotation() == 0 && !transfer.addressed();
      boolean wide = !send.source().converted() && (send.narrow() || transfer.doubleWidth());
      usedWords.add(wide ? Chip.BUS_WORDS : 2);
    } else {
      unit = Unit.L1BM;
      hold(Ports.TO_PES);
      if (!turnsAround) {
        hold(Ports.FROM_PES);
      }
    }
    touches.forEach(touch -> reach(touch, sends, true));
  }

  private void l2(Step.L2Transfer transfer) {
    hold(Ports.L2BM);
    for (Touch touch : touches) {
      boolean everywhere = touch.l1bs() == L1bSet.EVERY.members();
      reach(touch, touch.route().isWrite(), everywhere);
    }
    if (transfer.form() != L2Form.MULTICAST) {
      reaches.add(Reach.of(Reach.WAITS, 0, 1, false, false));
    }
  }

  private void reach(Touch touch, boolean writes, boolean replaces) {
    reaches.add(
        Reach.of(
            touch.memory(), touch.starts()[0], Chip.CYCLES * touch.length(), writes, replaces));
  }

  private void move(Move move) {
    if (move.source().indirection() != null || move.destination().indirection() != null) {
      throw new UnpackableException("the timing of the DAR is not published");
    }
    int read = 0;
    int written = 0;
    for (MvLink link : MvLink.of(move)) {
      read = Math.max(read, link.source().chunk(link.chunks() - 1) + 1);
      written = Math.max(written, link.destination().chunk(link.chunks() - 1) + 1);
    }
    Move.End from = move.source();
    Move.End to = move.destination();
    reaches.add(Reach.of(from.memory(), from.address(), read * MvFields.CHUNK, false, false));
    reaches.add(Reach.of(to.memory(), to.address(), written * MvFields.CHUNK, true, false));
    reaches.add(Reach.of(Reach.WAITS, 0, 1, false, false));
    // An MV with no tag is over when a later one with a tag is, so it may not pass that one.
    reaches.add(Reach.of(Reach.TAGS, 0, 1, move.tag() != 0, false));
  }
}
