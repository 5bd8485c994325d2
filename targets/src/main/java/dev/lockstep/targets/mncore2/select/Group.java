package dev.lockstep.targets.mncore2.select;

import static java.util.Objects.requireNonNull;

import dev.lockstep.mncore2.isa.Precision;
import dev.lockstep.targets.mncore2.pack.Code;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SequencedMap;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Writes the instructions for one group of four cycles, in the order of the source.
 *
 * <p>A chain of merges lives in one place, if it can in the result's destination. Its first value
 * goes there from the instruction that computes it, and each later one under its mask.
 */
final class Group {
  /** Of the 15 mask entries, a few are left to whoever else writes the program. */
  private static final int MOST_MASKS = 12;

  private final Code code;
  private final Constants constants;
  private final Choices choices;
  private final List<Term> results;
  private final List<String> operands;
  private final List<String> destinations;
  private final List<Term> terms;

  /** How many readers each value or mask has left that need it by name. */
  private final Map<Term, Integer> readers = new HashMap<>();

  /** Where an operation also writes, beside its name. */
  private final Map<Term, List<String>> places = new HashMap<>();

  /** The merges whose first value is in place when their turn comes. */
  private final Set<Term> started = new HashSet<>();

  /** The operations that are written by their only reader, straight to where that needs them. */
  private final Set<Term> deferred = new HashSet<>();

  private final Map<Term, Term> flagsOf = new HashMap<>();
  private final Map<Term, String> names = new HashMap<>();
  private final SequencedMap<Term, String> masks = new LinkedHashMap<>();
  private final Map<Form.Constant, Long> shared = new HashMap<>();
  private final BitSet stored = new BitSet();

  Group(
      Code code,
      Constants constants,
      Choices choices,
      List<Term> results,
      List<String> operands,
      List<String> destinations) {
    this.code = code;
    this.constants = constants;
    this.choices = choices;
    this.results = results;
    this.operands = operands;
    this.destinations = destinations;
    terms = Term.reachable(results);
  }

  void write() {
    results.forEach(result -> count(result, 1));
    terms.reversed().forEach(this::countInputs);
    for (int i = 0; i < results.size(); i++) {
      placeResult(i);
    }
    terms.reversed().forEach(this::plan);
    for (Term term : terms) {
      if (term.form instanceof Form.Merge merge) {
        merge(term, merge);
      } else if (isOperation(term) && !deferred.contains(term)) {
        compute(term);
      }
    }
    // A result that is a plain operand is read before anything may overwrite it.
    List<String> sources = new ArrayList<>();
    for (int i = 0; i < results.size(); i++) {
      Term result = results.get(i);
      if (result.form instanceof Form.Operand && destinations.contains(name(result))) {
        sources.add(code.fresh("old"));
        code.copy(name(result), sources.getLast());
      } else {
        sources.add("");
      }
    }
    for (int i = stored.nextClearBit(0); i < results.size(); i = stored.nextClearBit(i + 1)) {
      if (sources.get(i).isEmpty()) {
        Term result = results.get(i);
        put(
            result,
            "",
            destinations.get(i),
            result.form instanceof Form.Merge m ? m.number() : null);
      } else {
        code.copy(sources.get(i), destinations.get(i));
      }
    }
  }

  private static boolean isOperation(Term term) {
    return term.form instanceof Form.Alu
        || term.form instanceof Form.Mau
        || term.form instanceof Form.Either
        || term.form instanceof Form.Lookup;
  }

  private static List<Term> alternatives(Term operation) {
    return operation.form instanceof Form.Either ? operation.inputs : List.of(operation);
  }

  private int readers(Term term) {
    return readers.getOrDefault(term, 0);
  }

  private void count(Term term, int change) {
    readers.merge(term, change, Integer::sum);
  }

  private void countInputs(Term term) {
    if (readers(term) == 0) {
      return;
    }
    boolean isMask = term.form instanceof Form.Flags;
    for (Term alternative : alternatives(isMask ? term.input(0) : term)) {
      alternative.inputs.forEach(input -> count(input, 1));
    }
    if (isMask && term.inputs.size() > 1) {
      count(term.input(1), 1);
    } else if (isMask) {
      flagsOf.put(term.input(0), term);
    }
  }

  private void placeResult(int index) {
    Term result = results.get(index);
    String destination = destinations.get(index);
    boolean isLast = results.size() == 1 && isOperation(result);
    if (operands.contains(destination) && !isLast) {
      return;
    }
    if (canAlsoWrite(result)) {
      alsoWrite(result, destination);
      stored.set(index);
    } else if (result.form instanceof Form.Merge
        && readers(result) == 1
        && choices.allow("merge in result " + index)) {
      names.put(result, destination);
      stored.set(index);
    }
  }

  /** Each destination takes a memory's port, and the operation's own name may need one too. */
  private boolean canAlsoWrite(Term term) {
    return isOperation(term) && !places.containsKey(term);
  }

  private void alsoWrite(Term operation, String place) {
    places.computeIfAbsent(operation, _ -> new ArrayList<>()).add(place);
    count(operation, -1);
  }

  private void plan(Term term) {
    if (term.form instanceof Form.Lookup && choices.allow("index straight to T")) {
      deferIfAlone(term.input(0));
    }
    if (!(term.form instanceof Form.Merge)) {
      return;
    }
    String place = names.computeIfAbsent(term, _ -> code.fresh("m"));
    Term first = term.input(2);
    if (first.form instanceof Form.Merge && readers(first) == 1) {
      names.put(first, place);
      started.add(term);
    } else if (canAlsoWrite(first)) {
      alsoWrite(first, place);
      started.add(term);
    }
    deferIfAlone(term.input(1));
  }

  private void deferIfAlone(Term term) {
    if (isOperation(term) && readers(term) == 1 && !places.containsKey(term)) {
      deferred.add(term);
    }
  }

  private void compute(Term term) {
    List<String> outputs = new ArrayList<>(places.getOrDefault(term, List.of()));
    if (readers(term) > 0) {
      names.put(term, code.fresh("v"));
      outputs.add(name(term));
    }
    if (outputs.isEmpty()) {
      return;
    }
    List<String> heads = heads(term, "");
    Term flags = flagsOf.get(term);
    if (flags != null
        && !masks.containsKey(flags)
        && !names.containsKey(flags)
        && readers(flags) > 0) {
      outputs.add(newMask(flags));
    }
    add(term, heads, String.join(" ", outputs));
  }

  private void merge(Term term, Form.Merge merge) {
    String place = name(term);
    boolean flushes = term.input(2).is(0);
    if (!flushes && !started.contains(term)) {
      put(term.input(2), "", place, merge.number());
    }
    String mask = "/" + mask(term.input(0));
    at(term);
    put(term.input(1), flushes ? mask : "", flushes ? place : place + mask, merge.number());
    release(term.input(0));
  }

  /** Writes a value to a place, by whichever unit is free. */
  private void put(Term term, String flush, String place, @Nullable Precision number) {
    if (deferred.contains(term)) {
      add(term, heads(term, flush), place);
      return;
    }
    List<String> heads = new ArrayList<>();
    String immediate = term.isConstant() ? Constants.immediate(term.bits(), flush) : null;
    if (immediate != null) {
      heads.add(immediate);
    }
    heads.addAll(copies(name(term), flush, number));
    code.add(heads.stream().map(head -> head + " " + place).toArray(String[]::new));
  }

  /** The packer finds the other ways to copy bits. A mere number may also pass through the MAU. */
  private static List<String> copies(String source, String flush, @Nullable Precision number) {
    String byAlu = "lpassa" + flush + " " + source;
    return number == null
        ? List.of(byAlu)
        : List.of(byAlu, number.floatLetter() + "vpassa" + flush + " " + source);
  }

  private void add(Term term, List<String> heads, String outputs) {
    at(term);
    code.add(heads.stream().map(head -> head + " " + outputs).toArray(String[]::new));
  }

  private void at(Term term) {
    if (term.span != null) {
      code.at(term.span);
    }
  }

  private String name(Term term) {
    return switch (term.form) {
      case Form.Operand(int number) -> operands.get(number);
      case Form.TopBits _ -> "$msb1";
      case Form.Constant wanted ->
          constants.operand(shared.computeIfAbsent(wanted, this::sharedBits));
      default -> requireNonNull(names.get(term));
    };
  }

  /** Returns another constant of the group in place of a count, if its low bits are the same. */
  private long sharedBits(Form.Constant wanted) {
    return wanted.care() == -1
        ? wanted.bits()
        : terms.stream()
            .filter(term -> term.form instanceof Form.Constant other && other.care() == -1)
            .mapToLong(Term::bits)
            .filter(bits -> bits != 0 && ((bits ^ wanted.bits()) & wanted.care()) == 0)
            .findFirst()
            .orElse(wanted.bits());
  }

  /** Returns the alternative instructions for an operation, each up to its destinations. */
  private List<String> heads(Term term, String flush) {
    at(term);
    if (term.form instanceof Form.Lookup(int number)) {
      put(term.input(0), "", "$t", null);
      return copies(operands.get(number), flush, null);
    }
    List<String> heads = new ArrayList<>();
    for (Term alternative : alternatives(term)) {
      List<String> inputs = alternative.inputs.stream().map(this::name).toList();
      heads.add(
          alternative.form instanceof Form.Mau mau
              ? mauHead(mau, inputs, flush)
              : ((Form.Alu) alternative.form).mnemonic() + flush + " " + String.join(" ", inputs));
    }
    return heads;
  }

  private String mauHead(Form.Mau mau, List<String> inputs, String flush) {
    List<String> ports = new ArrayList<>();
    for (int i = 0; i < inputs.size(); i++) {
      String input = inputs.get(i);
      String widened = (input.startsWith("%") && !input.contains(":")) ? ":e" : "e";
      ports.add(
          ((mau.negated() >> i & 1) == 0 ? "" : "-")
              + input
              + ((mau.widened() >> i & 1) == 0 ? "" : widened));
    }
    String mnemonic = mau.precision().floatLetter() + mau.op().mnemonic();
    if (mau.precision() == Precision.DOUBLE && mau.op().multiplies()) {
      // Two PEs of four multiply at a time, and the others pass the addend on.
      String half = code.fresh("h");
      code.add(mnemonic + "u " + String.join(" ", ports) + " " + half);
      ports = List.of(ports.get(0), ports.get(1), half);
      mnemonic = "dvfmad";
    }
    return mnemonic + (mau.narrow() ? "r" : "") + flush + " " + String.join(" ", ports);
  }

  /** Returns the name of a mask that is in the mask register, after putting it there. */
  private String mask(Term flags) {
    String mask = masks.remove(flags);
    if (mask != null) {
      masks.put(flags, mask);
      return mask;
    }
    String word = names.get(flags);
    if (word != null) {
      mask = newMask(flags);
      code.add("uidec " + word + " " + mask);
      return mask;
    }
    boolean isGated = flags.inputs.size() > 1;
    String gate = isGated ? "/" + mask(flags.input(1)) : "";
    List<String> heads = heads(flags.input(0), "");
    mask = newMask(flags);
    add(flags, heads, mask + gate);
    if (isGated) {
      release(flags.input(1));
    }
    return mask;
  }

  /** Makes room for a mask. The one that has waited longest moves to a register. */
  private String newMask(Term flags) {
    if (masks.size() == MOST_MASKS) {
      Map.Entry<Term, String> oldest = requireNonNull(masks.pollFirstEntry());
      if (!names.containsKey(oldest.getKey())) {
        names.put(oldest.getKey(), code.fresh("w"));
        code.add(Constants.immediate(-1, "/" + oldest.getValue()) + " " + name(oldest.getKey()));
      }
    }
    String mask = "?" + code.fresh("c").substring(1);
    masks.put(flags, mask);
    return mask;
  }

  private void release(Term flags) {
    count(flags, -1);
    if (readers(flags) == 0) {
      masks.remove(flags);
    }
  }
}
