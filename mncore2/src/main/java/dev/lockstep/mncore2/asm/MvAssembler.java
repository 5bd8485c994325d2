package dev.lockstep.mncore2.asm;

import dev.lockstep.core.BitField;
import dev.lockstep.core.Cursor;
import dev.lockstep.core.Diagnostic;
import dev.lockstep.core.InputException;
import dev.lockstep.core.Span;
import dev.lockstep.mncore2.isa.Chip;
import dev.lockstep.mncore2.isa.Memory;
import dev.lockstep.mncore2.isa.MvFields;
import dev.lockstep.mncore2.isa.MvMode;
import dev.lockstep.mncore2.isa.MvRoute;
import dev.lockstep.mncore2.isa.MvWord;
import dev.lockstep.mncore2.isa.Opcode;
import dev.lockstep.mncore2.isa.Reduction;
import java.util.List;
import java.util.StringJoiner;

/** Parses and encodes one MV line. */
final class MvAssembler {
  private static final int NOT_GIVEN = -1;

  private final Cursor in;
  private final long[] bits = BitField.newWord(MvFields.BITS);
  private int run = NOT_GIVEN;

  /** An operand as written; for an indirect one the address is the DAR entry. */
  private record End(Span span, Memory memory, int address, boolean indirect, int group, int l2b) {
    String form() {
      return memory.letters() + (group == NOT_GIVEN ? "" : "@");
    }

    int unit() {
      return Math.max(0, group) * Chip.L2BS_PER_GROUP + Math.max(0, l2b);
    }
  }

  private MvAssembler(Cursor in) {
    this.in = in;
  }

  static MvWord nop(Cursor in) {
    in.expectEnd("`mvnop`");
    return new MvWord(BitField.newWord(MvFields.BITS));
  }

  /** Reads the rest of a line whose mnemonic began at {@code start}. */
  static MvWord assemble(Cursor in, int start, Opcode.Mv opcode) {
    return new MvAssembler(in).transfer(start, opcode);
  }

  private MvWord transfer(int start, Opcode.Mv opcode) {
    String mnemonic = in.since(start);
    parameters();
    End source = end();
    End destination = end();
    Span whole = in.span(start);
    in.skipBlanks();
    in.accept(';');
    in.expectEnd("an MV instruction, which takes a line of its own");
    String form = source.form() + ">" + destination.form();
    MvMode mode =
        (opcode.mode() == MvMode.SINGLE && !form.contains("@")) ? MvMode.PARALLEL : opcode.mode();
    Reduction reduction = opcode.reduction();
    if (!exists(mode, reduction != null, form)) {
      throw new InputException(
          Diagnostic.error(whole, "operand", "`" + mnemonic + "` has no form with these operands")
              .withFix("its forms are " + describeForms(opcode)));
    }
    checkUnits(mode, source, destination);
    MvRoute route = MvRoute.PDM_TO_PDM;
    for (MvRoute candidate : MvRoute.ALL) {
      if (candidate.source() == source.memory()
          && candidate.destination() == destination.memory()) {
        route = candidate;
      }
    }
    MvFields.VALID.set(bits, 1);
    MvFields.ROUTE.set(bits, route.ordinal());
    MvFields.MODE.set(bits, mode.ordinal());
    MvFields.SOURCE_UNIT.set(bits, source.unit());
    MvFields.DESTINATION_UNIT.set(bits, destination.unit());
    if (reduction != null) {
      MvFields.REDUCTION.set(bits, reduction.op().code());
      MvFields.PRECISION.set(bits, reduction.precision().ordinal());
    }
    boolean wideSource = route.sourceHasWideField();
    encodeWide(wideSource ? source : destination);
    MvFields.NARROW_ADDRESS.set(
        bits, (wideSource ? destination : source).address() / MvFields.CHUNK);
    return new MvWord(bits);
  }

  private static boolean exists(MvMode mode, boolean reduces, String form) {
    return mode.forms().contains(form) && (!mode.isShared() || reduces == form.startsWith("c"));
  }

  private static String describeForms(Opcode.Mv opcode) {
    StringJoiner forms = new StringJoiner(", ");
    for (MvMode mode : MvMode.values()) {
      for (String form : mode.forms()) {
        if (mode.copyMnemonic().equals(opcode.mode().copyMnemonic())
            && exists(mode, opcode.reduction() != null, form)) {
          forms.add("`$" + form.replace(">", " $").replace("c", "lc").replace("@", "@g") + "`");
        }
      }
    }
    return forms.toString();
  }

  private static void checkUnits(MvMode mode, End source, End destination) {
    for (End end : List.of(source, destination)) {
      if (end.l2b() != NOT_GIVEN && mode != MvMode.SINGLE && mode != MvMode.PARALLEL) {
        throw error(end, "this transfer uses both L2Bs of a group, so neither is named");
      }
    }
    if (mode == MvMode.PAIR && source.group() != destination.group()) {
      throw error(destination, "a reduction over a pair of L2Bs stays in their group");
    }
    if (source.memory() == destination.memory() && source.group() == destination.group()) {
      throw error(destination, "a transfer from PDM to PDM joins two different groups");
    }
  }

  private static InputException error(End end, String message) {
    return new InputException(Diagnostic.error(end.span(), "operand", message));
  }

  private void encodeWide(End end) {
    if (end.indirect()) {
      MvFields.INDIRECT.set(bits, 1);
      MvFields.DAR_ENTRY.set(bits, end.address());
      MvFields.DAR_RUN.set(bits, Math.max(0, run));
    } else if (run != NOT_GIVEN) {
      throw error(end, "`nd` needs an indirect DRAM operand, `$di<entry>`");
    } else {
      MvFields.WIDE_ADDRESS.set(bits, end.address() / MvFields.CHUNK);
    }
  }

  /** parameters = "/" {"n" size | "i" tag | "nd" run | "p" priority}; the size is required. */
  private void parameters() {
    int start = in.position();
    int size = NOT_GIVEN;
    in.accept('/');
    for (int at = in.position(); !in.atBreak(); at = in.position()) {
      if (in.accept("nd")) {
        run = in.number("the run after `nd`", 1 << MvFields.DAR_RUN.width());
      } else if (in.accept('n')) {
        size =
            in.number("the size", (MvFields.CHUNK << MvFields.CHUNKS.width()) - MvFields.BLOCK + 1);
        if (size % MvFields.BLOCK != 0) {
          throw in.error(at, "alignment", "the size must be a multiple of " + MvFields.BLOCK);
        }
      } else if (in.accept('i')) {
        MvFields.TAG.set(bits, ExpressionParser.tag(in));
      } else if (in.accept('p')) {
        MvFields.PRIORITY.set(bits, in.number("the priority", 1 << MvFields.PRIORITY.width()));
      } else {
        in.expectBreak("the parameters of an MV instruction");
      }
    }
    if (size == NOT_GIVEN) {
      throw in.error(start, "syntax", "an MV instruction needs a size, such as `/n64`");
    }
    MvFields.CHUNKS.set(bits, size / MvFields.CHUNK);
  }

  /** end = ("$p" | "$d" | "$di" | "$lc") address ["@" [group] ["." l2b]]. */
  private End end() {
    in.skipBlanks();
    int start = in.position();
    boolean indirect = in.accept("$di");
    Memory memory = Memory.DRAM;
    if (!indirect && !in.accept("$d")) {
      memory = in.accept("$p") ? Memory.PDM : Memory.L2BM;
      if (memory == Memory.L2BM && !in.accept("$lc")) {
        in.token();
        throw in.error(start, "operand", "expected an operand in `$p`, `$d`, `$di` or `$lc`");
      }
    }
    int address =
        indirect
            ? in.number("the DAR entry", Chip.DAR_ENTRIES)
            : in.number("the " + memory + " address", memory.size());
    int alignment = memory == Memory.L2BM ? MvFields.BLOCK : MvFields.CHUNK;
    if (!indirect && address % alignment != 0) {
      throw in.error(start, "alignment", "the address must be a multiple of " + alignment);
    }
    int group = NOT_GIVEN;
    int l2b = NOT_GIVEN;
    if (in.accept('@')) {
      group = in.peek() == '.' ? NOT_GIVEN : in.number("the group", Chip.GROUPS);
      if (memory == Memory.L2BM && in.accept('.')) {
        l2b = in.number("the L2B", Chip.L2BS_PER_GROUP);
      }
    }
    in.expectBreak("an operand");
    return new End(in.span(start), memory, address, indirect, group, l2b);
  }
}
