package dev.lockstep.vc4.asm;

import static dev.lockstep.vc4.asm.Draft.conflict;

import dev.lockstep.core.InputException;
import dev.lockstep.vc4.asm.Mnemonic.Kind;
import dev.lockstep.vc4.asm.Value.Int;
import dev.lockstep.vc4.asm.Value.Label;
import dev.lockstep.vc4.asm.Value.Load;
import dev.lockstep.vc4.asm.Value.Numeric;
import dev.lockstep.vc4.asm.Value.Reg;
import dev.lockstep.vc4.isa.AddOp;
import dev.lockstep.vc4.isa.Address;
import dev.lockstep.vc4.isa.BranchCondition;
import dev.lockstep.vc4.isa.Field;
import dev.lockstep.vc4.isa.Instruction;
import dev.lockstep.vc4.isa.LoadMode;
import dev.lockstep.vc4.isa.MulOp;
import dev.lockstep.vc4.isa.Signal;
import dev.lockstep.vc4.isa.Unit;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Fits the operations of a line into one word. Each has a list of choices, and the first pair that
 * fits wins. The lists are ordered so that this is vc4asm's word where vc4asm finds one.
 */
final class Encoder {
  /** The operations that need a unit, and the reads and signals. */
  private final List<Operation> work = new ArrayList<>(2);

  private final List<Operation> others = new ArrayList<>(0);

  /** The unit that a {@code nop} asks the first operation to leave. */
  private @Nullable Unit avoided;

  /** Whether {@code anop} or {@code mnop} asks for the operations just as they are written. */
  private boolean literal;

  /** Whether the first operation was on an earlier line, and can now only change its unit. */
  private boolean settled;

  /** Why the most preferred choices did not fit. */
  private @Nullable InputException firstConflict;

  private Encoder(List<Operation> operations) {
    for (Operation operation : operations) {
      if (operation.isIdle()) {
        boolean pinned = operation.mnemonic().ops().size() == 1;
        boolean steers = (pinned || work.isEmpty()) && avoided == null;
        literal |= pinned;
        avoided = steers ? operation.mnemonic().ops().getFirst().unit() : avoided;
      } else if (operation.kind() == Kind.READ || operation.kind() == Kind.SIGNAL) {
        others.add(operation);
      } else if (work.size() == Unit.ALL.size()) {
        throw conflict(operation, "units", "a word has room for two operations, not three");
      } else {
        work.add(operation);
      }
    }
  }

  /**
   * Returns the word. A branch to a label lacks its target.
   *
   * @param pairedLoads whether two moves of one constant become a load even if they need not
   */
  static Draft encode(List<Operation> operations, boolean pairedLoads) {
    return new Encoder(operations).encode(pairedLoads);
  }

  /**
   * Returns the word for two lines, or null if they stay apart. Whether they are joined can change
   * what a program does, so this does not find words that vc4asm would miss.
   */
  static @Nullable Draft join(List<Operation> earlier, List<Operation> later, boolean pairedLoads) {
    try {
      Encoder before = new Encoder(earlier);
      List<Operation> both = new ArrayList<>(earlier);
      both.addAll(later);
      Encoder encoder = new Encoder(both);
      encoder.settled = before.work.size() == 1;
      Draft draft = before.hasRoomFor(later) ? encoder.encode(pairedLoads) : null;
      return (draft == null || new Instruction(draft.word).peripheralAccesses() > 1) ? null : draft;
    } catch (InputException _) {
      return null;
    }
  }

  /** A {@code nop} needs a free unit, and keeps what can avoid the ADD unit away from it. */
  private boolean hasRoomFor(List<Operation> later) {
    if (work.isEmpty()) {
      return true;
    }
    Operation first = work.getFirst();
    boolean mulIsTaken = avoided == Unit.ADD && first.mnemonic().runsOn(Unit.MUL);
    int units = work.size();
    for (Operation operation : later) {
      if (operation.isIdle()) {
        if (units >= Unit.ALL.size() || fillsWord(first)) {
          return false;
        }
      } else if (!operation.mnemonic().ops().isEmpty()) {
        units++;
        if (mulIsTaken && operation.mnemonic().runsOn(Unit.MUL)) {
          return false;
        }
      }
    }
    return true;
  }

  private static boolean fillsWord(Operation operation) {
    return operation.x() instanceof Load
        || operation.kind() == Kind.BRANCH
        || Choice.of(operation, false).isEmpty();
  }

  private Draft encode(boolean pairedLoads) {
    if (work.isEmpty()) {
      return alu(List.of());
    }
    Operation first = work.getFirst();
    Operation last = work.getLast();
    if (first.kind() == Kind.BRANCH || last.kind() == Kind.BRANCH) {
      return branch(first, last);
    }
    boolean canLoad = others.isEmpty() && isSameLoad(first, last);
    if (first.x() instanceof Load || last.x() instanceof Load || (canLoad && pairedLoads)) {
      return load(avoided == Unit.ADD);
    }
    if (canLoad && work.size() == 1 && avoided == null && first.suffixes().isEmpty()) {
      return load(false);
    }
    Draft draft = search();
    if (draft != null) {
      boolean unary = first.mnemonic().ops().getFirst().inputs() == 1;
      if (first.kind() != Kind.ALU || !(literal || unary)) {
        draft.word = Folding.apply(draft.word);
      }
      return draft;
    }
    if (canLoad && (!settled || work.size() == 1 || fillsWord(first))) {
      return load(avoided == Unit.ADD);
    }
    throw firstConflict != null ? firstConflict : whyNoPair(first, last);
  }

  private static InputException whyNoPair(Operation first, Operation last) {
    for (Operation operation : List.of(first, last)) {
      if (Choice.of(operation, false).isEmpty()) {
        return needsWholeWord(operation);
      }
    }
    return conflict(
        last,
        "units",
        "both operations need the " + Choice.of(last, false).getFirst().unit() + " unit");
  }

  private static InputException needsWholeWord(Operation load) {
    return conflict(
        load,
        "load",
        "this needs a load immediate, which shares its word only with a load of the same value");
  }

  /** Tries the operations as they are written, and only then their twins on the other unit. */
  private @Nullable Draft search() {
    Draft draft = search(false);
    return draft != null ? draft : search(true);
  }

  private @Nullable Draft search(boolean twins) {
    List<Choice> firsts = Choice.of(work.getFirst(), twins);
    List<Choice> seconds = work.size() > 1 ? Choice.of(work.getLast(), twins && !settled) : null;
    if (settled && work.getFirst().movesConstant() && !firsts.isEmpty()) {
      Choice taken = firsts.getFirst();
      firsts.removeIf(choice -> !choice.isTwinOf(taken));
    }
    for (int round = 0; round < (avoided == null ? 1 : 2); round++) {
      for (Choice first : firsts) {
        Draft draft = (first.unit() == avoided) == (round == 1) ? complete(first, seconds) : null;
        if (draft != null) {
          return draft;
        }
      }
    }
    return null;
  }

  private @Nullable Draft complete(Choice first, @Nullable List<Choice> seconds) {
    if (seconds == null) {
      return attempt(List.of(first));
    }
    for (Choice second : seconds) {
      Draft draft = second.unit() == first.unit() ? null : attempt(List.of(first, second));
      if (draft != null) {
        return draft;
      }
    }
    return null;
  }

  private @Nullable Draft attempt(List<Choice> choices) {
    try {
      return alu(choices);
    } catch (InputException conflict) {
      firstConflict = firstConflict == null ? conflict : firstConflict;
      return null;
    }
  }

  private Draft alu(List<Choice> choices) {
    Draft draft = new Draft(Signal.NONE);
    for (Operation other : others) {
      if (other.kind() == Kind.SIGNAL) {
        if (Signal.of(draft.word) != Signal.NONE) {
          throw conflict(other, "signal", "a word has room for only one signal");
        }
        draft.set(Field.SIGNAL, other.mnemonic().code());
      }
    }
    Operation add = null;
    Operation mul = null;
    for (Choice choice : choices) {
      draft.set(choice.unit().op(), choice.op().code());
      draft.result(choice.operation(), choice.op(), choice.packing());
      add = choice.unit() == Unit.ADD ? choice.operation() : add;
      mul = choice.unit() == Unit.MUL ? choice.operation() : mul;
    }
    draft.flags(add, mul);
    Inputs.route(draft, choices, others);
    if (choices.size() > 1 && isDisplaced(choices.getFirst().unit(), draft.word)) {
      draft.swapIfFree();
    }
    return draft;
  }

  /** vc4asm sets the swap bit in these cases where the second operation takes the first's unit. */
  private boolean isDisplaced(Unit unit, long word) {
    Operation first = work.getFirst();
    Operation second = work.getLast();
    if (avoided != null || first.mnemonic().ops().getFirst().unit() == unit) {
      return false;
    }
    if (first.kind() == Kind.ALU) {
      return unit == Unit.ADD && first.mnemonic().runsOn(unit) && !first.suffixes().setsFlags();
    }
    return first.kind() == Kind.MOVE
        && second.kind() == Kind.MOVE
        && (second.suffixes().setsFlags() || (second.movesConstant() && !first.movesConstant()))
        && new Instruction(word).rotation() == Instruction.NONE
        && !Field.PACK_MUL.isSet(word);
  }

  private static @Nullable Load loadOf(Operation operation) {
    if (operation.movesConstant()) {
      return new Load(((Numeric) operation.x()).bits(), LoadMode.WORD);
    }
    return operation.x() instanceof Load load ? load : null;
  }

  private static boolean isSameLoad(Operation first, Operation last) {
    Load one = loadOf(first);
    Load other = loadOf(last);
    return one != null && other != null && one.bits() == other.bits() && one.mode() == other.mode();
  }

  private Draft load(boolean firstOnMul) {
    Operation first = work.getFirst();
    Operation last = work.getLast();
    Load load = loadOf(first);
    if (load == null || !others.isEmpty() || !isSameLoad(first, last)) {
      throw needsWholeWord(first.x() instanceof Load ? first : last);
    }
    Unit preferred = firstOnMul ? Unit.MUL : Unit.ADD;
    try {
      return load(load, preferred);
    } catch (InputException conflict) {
      try {
        return load(load, preferred.other());
      } catch (InputException _) {
        throw conflict;
      }
    }
  }

  private Draft load(Load load, Unit firstUnit) {
    Draft draft = new Draft(Signal.LOAD_IMMEDIATE);
    draft.set(Field.LOAD_MODE, load.mode().code());
    draft.set(Field.IMMEDIATE, load.bits());
    for (int i = 0; i < work.size(); i++) {
      Operation operation = work.get(i);
      Unit unit = i == 0 ? firstUnit : firstUnit.other();
      if (!operation.mnemonic().runsOn(unit)) {
        throw conflict(operation, "units", "both operations need the " + unit.other() + " unit");
      }
      if (operation.target().rotation() != 0 || operation.suffixes().unpacking() != null) {
        throw conflict(operation, "load", "a load immediate can neither rotate nor unpack");
      }
      draft.result(
          operation, unit == Unit.ADD ? AddOp.OR : MulOp.V8MIN, operation.suffixes().packing());
    }
    Operation second = work.size() > 1 ? work.getLast() : null;
    Operation first = work.getFirst();
    draft.flags(firstUnit == Unit.ADD ? first : second, firstUnit == Unit.ADD ? second : first);
    return draft;
  }

  private Draft branch(Operation first, Operation last) {
    // The two targets of one branch are two operations at one place.
    if (!others.isEmpty() || (work.size() > 1 && !first.span().equals(last.span()))) {
      throw conflict(last, "branch", "a branch needs a word to itself");
    }
    Draft draft = new Draft(Signal.BRANCH);
    for (int i = 0; i < work.size(); i++) {
      Suffixes suffixes = work.get(i).suffixes();
      if (suffixes.condition() != null
          || suffixes.packing() != null
          || suffixes.unpacking() != null
          || work.get(i).target().rotation() != 0) {
        throw conflict(
            first, "suffix", "a branch takes only conditions like `.allz` or `.anyc`, and `.setf`");
      }
      draft.target(work.get(i), Unit.ALL.get(i));
    }
    Integer condition = first.suffixes().branch();
    draft.set(Field.BRANCH_CONDITION, condition == null ? BranchCondition.ALWAYS : condition);
    draft.set(Field.BRANCH_RELATIVE, first.mnemonic().code());
    if (!(first.x() instanceof Reg) && !(first.y() instanceof Reg)) {
      throw conflict(
          first, "branch", "a branch adds at most one register and one constant or label");
    }
    addToBranch(draft, first, first.x());
    addToBranch(draft, first, first.y());
    boolean setsFlags = Field.SET_FLAGS.isSet(draft.word);
    if (first.suffixes().setsFlags() && !setsFlags) {
      if (Field.BRANCH_ADDS_REGISTER.isSet(draft.word)) {
        throw conflict(first, "flags", "a branch through an even register cannot set the flags");
      }
      draft.set(Field.SET_FLAGS, 1);
    } else if (setsFlags && !first.suffixes().setsFlags()) {
      draft.warn(
          first, "flags", "a branch through an odd register sets the flags: say so with `.setf`");
    }
    return draft;
  }

  private static void addToBranch(Draft draft, Operation branch, Value term) {
    if (term instanceof Int offset) {
      draft.set(Field.IMMEDIATE, offset.bits());
    } else if (term instanceof Label) {
      if (!Field.BRANCH_RELATIVE.isSet(draft.word)) {
        draft.warn(
            branch, "branch", "`bra` to a label is right only for code at address 0: use `brr`");
      }
    } else if (!(term instanceof Reg reg) || reg.register().address() != Address.NOTHING) {
      if (!(term instanceof Reg reg)
          || !reg.register().isCellOfA()
          || reg.rotation() != 0
          || reg.unpacking() != null
          || Field.BRANCH_ADDS_REGISTER.isSet(draft.word)) {
        throw conflict(
            branch,
            "branch",
            "a branch adds an integer or a label, and one plain register from ra0 to ra31");
      }
      draft.set(Field.BRANCH_ADDS_REGISTER, 1);
      draft.set(Field.BRANCH_REGISTER, reg.register().address());
    }
  }
}
