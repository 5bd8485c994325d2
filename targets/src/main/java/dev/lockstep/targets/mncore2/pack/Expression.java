package dev.lockstep.targets.mncore2.pack;

import dev.lockstep.core.Cursor;
import dev.lockstep.mncore2.isa.Memory;
import dev.lockstep.mncore2.isa.Opcode;
import dev.lockstep.mncore2.isa.Opcodes;
import dev.lockstep.mncore2.isa.Step;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The work of one unit in one step.
 *
 * @param before the operands outside the PE that come before the inputs, each after a blank
 * @param after those that come after them
 */
record Expression(
    String mnemonic,
    @Nullable Gate flush,
    String before,
    List<Term> inputs,
    String after,
    List<Term> destinations,
    Form form) {
  private static final Pattern FLUSH = Pattern.compile("/((ll)?([01]{4}|\\?\\w+)|\\$\\w+)$");

  /** Reads an expression, and looks its form up in a cache. */
  static Expression parse(String text, Map<String, Form> forms) {
    Cursor in = Cursor.over("<code>", text.strip());
    Opcode opcode = Opcodes.find(in.name());
    if (opcode == null) {
      throw new IllegalArgumentException("`" + text + "` has no mnemonic");
    }
    in.token();
    String mnemonic = in.since(0);
    boolean inPe =
        !(opcode instanceof Opcode.Mv
            || opcode instanceof Opcode.L2
            || opcode instanceof Opcode.Plain);
    Gate flush = null;
    Matcher flushed = (inPe && mnemonic.contains("/")) ? FLUSH.matcher(mnemonic) : null;
    if (flushed != null && flushed.find()) {
      flush = Gate.parse(flushed.group(1));
      mnemonic = mnemonic.substring(0, flushed.start());
    }
    StringBuilder before = new StringBuilder();
    StringBuilder after = new StringBuilder();
    List<Term> terms = new ArrayList<>();
    boolean discards = false;
    while (in.skipBlanks()) {
      String token = in.token();
      Term term = inPe ? Term.parse(token) : null;
      discards |= token.equals(Term.NOWHERE);
      if (term != null) {
        terms.add(term);
      } else if (!token.equals(Term.NOWHERE)) {
        (terms.isEmpty() ? before : after).append(' ').append(token);
      }
    }
    int count = Math.min(terms.size(), inputCount(opcode, before.isEmpty()));
    List<Term> inputs = List.copyOf(terms.subList(0, count));
    StringBuilder probe = new StringBuilder(opcode == Opcode.Plain.WAIT ? "nop; " : "");
    probe.append(mnemonic).append(before);
    inputs.forEach(input -> probe.append(' ').append(input.around("$aluf")));
    probe.append(after).append((discards || terms.size() > count) ? " " + Term.NOWHERE : "");
    return new Expression(
        mnemonic,
        flush,
        before.toString(),
        inputs,
        after.toString(),
        List.copyOf(terms.subList(count, terms.size())),
        forms.computeIfAbsent(probe.toString(), line -> new Form(opcode, line)));
  }

  private static int inputCount(Opcode opcode, boolean startsInPe) {
    if (opcode instanceof Opcode.Alu alu) {
      return alu.op().inputs();
    }
    if (opcode instanceof Opcode.Mau mau) {
      return 1 + (mau.op().readsB() ? 1 : 0) + (mau.op().readsC() ? 1 : 0);
    }
    return startsInPe ? 1 : 0;
  }

  Expression writing(List<Term> others) {
    return new Expression(mnemonic, flush, before, inputs, after, others, form);
  }

  /** Tells whether one step can write all of its destinations. */
  boolean fitsOneStep() {
    Set<Gate> gates = new HashSet<>();
    gates.add(flush);
    destinations.forEach(term -> gates.add(term.gate()));
    gates.remove(null);
    List<@Nullable String> names = new ArrayList<>();
    destinations.forEach(term -> names.add(term.name()));
    names.removeIf(Objects::isNull);
    boolean fits = gates.size() <= 1 && Set.copyOf(names).size() == names.size();
    for (Memory memory : Memory.DATA) {
      int writers = (form.immediate && memory == Memory.LM0) ? 1 : 0;
      for (Term term : destinations) {
        writers += term.isIn(memory) ? 1 : 0;
      }
      fits &= writers <= 1;
    }
    return fits;
  }

  /** Returns all that it reads and writes by address. */
  List<Reach> reaches() {
    List<Reach> reaches = new ArrayList<>(form.reaches);
    addGate(flush, reaches);
    for (boolean writes : new boolean[] {false, true}) {
      for (Term term : writes ? destinations : inputs) {
        Step.Access access = term.access();
        if (access != null) {
          reaches.add(Reach.of(term, writes));
          addGate(term.gate(), reaches);
        }
        if (access != null && access.indirect()) {
          reaches.add(Reach.of(Memory.T, 0, Memory.T.size(), false, false));
        }
      }
    }
    return reaches;
  }

  private static void addGate(@Nullable Gate gate, List<Reach> reaches) {
    if (gate != null && !gate.isFixed()) {
      reaches.add(Reach.of(gate));
    }
  }
}
