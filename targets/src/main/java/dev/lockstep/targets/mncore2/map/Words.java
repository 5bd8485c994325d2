package dev.lockstep.targets.mncore2.map;

import static java.util.Objects.requireNonNull;

import dev.lockstep.compiler.ir.Access;
import dev.lockstep.compiler.ir.Builder;
import dev.lockstep.compiler.ir.Cell;
import dev.lockstep.compiler.ir.Op;
import dev.lockstep.compiler.ir.Value;
import dev.lockstep.mncore2.judge.Tolerance;
import dev.lockstep.targets.mncore2.Problem;
import dev.lockstep.targets.mncore2.effect.Effects;
import dev.lockstep.targets.mncore2.select.Formula;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.UnaryOperator;

/**
 * Makes formulas on whole words. Bytes and shorts are taken out of their words by shifts, so the
 * work-items that write one word become one formula.
 */
final class Words {
  /** With more formulas than this, code that computes the numbers is likely to be shorter. */
  private static final int MOST_KINDS = 8;

  private final Problem problem;
  private final Effects effects;
  private final Builder out;
  private final Items items;

  /**
   * What a work-item does with one of its ports.
   *
   * @param word which of the formula's results or sources it lies in
   * @param shift how far it is from the low end of that
   */
  private record Use(int word, int shift) {}

  /** What a formula depends on: the uses by port and work-item, and each work-item's numbers. */
  private record Kind(List<Use> uses, List<List<Long>> numbers) {}

  Words(Problem problem, Effects effects, Items items) {
    this.problem = problem;
    this.effects = effects;
    this.items = items;
    out = effects.out();
  }

  private static boolean isNarrow(Items.Port port) {
    return port.place().cell().isNarrow();
  }

  private static Spot word(Items.Port port, Spot spot) {
    return isNarrow(port) ? spot.alignedTo(Integer.SIZE) : spot;
  }

  /** Returns one formula for each way in which work-items share words. */
  List<Rows> rows() {
    int narrowest = 0;
    for (int port = 0; port < items.results; port++) {
      narrowest =
          items.ports.get(port).bits() < items.ports.get(narrowest).bits() ? port : narrowest;
    }
    SortedMap<Spot, List<List<Spot>>> teams = new TreeMap<>();
    for (List<Spot> item : items.spots.values()) {
      teams
          .computeIfAbsent(
              word(items.ports.get(narrowest), item.get(narrowest)), _ -> new ArrayList<>())
          .add(item);
    }
    Map<Kind, List<List<Spot>>> kinds = new LinkedHashMap<>();
    for (List<List<Spot>> team : teams.values()) {
      List<Spot> words = new ArrayList<>();
      List<Use> uses = new ArrayList<>();
      for (int i = 0, first = 0; i < items.ports.size(); i++) {
        Items.Port port = items.ports.get(i);
        first = i == items.results ? words.size() : first;
        for (List<Spot> item : team) {
          Spot word = word(port, item.get(i));
          int shared = isNarrow(port) ? words.subList(first, words.size()).indexOf(word) : -1;
          int shift =
              isNarrow(port) ? Integer.SIZE - port.bits() - (item.get(i).bit() - word.bit()) : 0;
          uses.add(new Use(shared < 0 ? words.size() : first + shared, shift));
          words.addAll(shared < 0 ? List.of(word) : List.of());
        }
      }
      List<List<Long>> numbers =
          team.stream().map(item -> requireNonNull(items.numbersAt.get(item.getFirst()))).toList();
      kinds.computeIfAbsent(new Kind(uses, numbers), _ -> new ArrayList<>()).add(words);
    }
    if (kinds.size() > MOST_KINDS && !items.numbers.isEmpty()) {
      throw new NotElementWise(
          items.numbers.getFirst().span(), "this value depends on the work-item's id");
    }
    List<Rows> all = new ArrayList<>();
    kinds.forEach((kind, rows) -> all.add(new Rows(formula(kind), rows)));
    return all;
  }

  private Formula formula(Kind kind) {
    List<Use> uses = kind.uses();
    int team = kind.numbers().size();
    SortedMap<Integer, Formula.Source> sources = new TreeMap<>();
    SortedMap<Integer, Formula.Result> results = new TreeMap<>();
    for (int member = 0; member < team; member++) {
      Map<Value, Value> copies = new HashMap<>();
      for (int i = 0; i < items.numbers.size(); i++) {
        Value number = items.numbers.get(i);
        copies.put(number, out.constant(number.type(), kind.numbers().get(member).get(i)));
      }
      boolean isCopy = !copies.isEmpty() || items.ports.stream().anyMatch(Words::isNarrow);
      UnaryOperator<Value> copy =
          value -> isCopy ? effects.substitution().of(value, copies) : value;
      for (int i = items.results; i < items.ports.size(); i++) {
        Items.Port port = items.ports.get(i);
        Use use = uses.get(i * team + member);
        Value word = sources.computeIfAbsent(use.word(), _ -> source(port, isCopy, copy)).value();
        Value element =
            isNarrow(port)
                ? out.wrap(port.place().cell(), out.apply(Op.SHR, word, use.shift()))
                : word;
        copies.put(port.value(), effects.like(port.value(), element));
      }
      for (int i = 0; i < items.results; i++) {
        Items.Port port = items.ports.get(i);
        Use use = uses.get(i * team + member);
        Value value = copy.apply(port.value());
        if (isNarrow(port)) {
          value = out.apply(Op.SHL, out.apply(Op.AND, value, (1L << port.bits()) - 1), use.shift());
          Formula.Result others = results.get(use.word());
          value = others == null ? value : out.apply(Op.OR, others.value(), value);
        }
        results.put(use.word(), new Formula.Result(value, storage(port), tolerance(port)));
      }
    }
    return new Formula(
        List.copyOf(sources.values()), List.copyOf(results.values()), effects.known());
  }

  private Formula.Source source(Items.Port port, boolean isCopy, UnaryOperator<Value> copy) {
    Access place = port.place();
    Access whole =
        isNarrow(port) ? new Access(place.memory(), Cell.I32, place.offset(), place.span()) : place;
    Value index =
        port.index() == null
            ? null
            : out.apply(Op.MUL, copy.apply(port.index()), requireNonNull(items.strides.get(port)));
    return new Formula.Source(isCopy ? out.load(whole) : port.value(), storage(port), index);
  }

  private static Formula.Storage storage(Items.Port port) {
    return port.isHalf()
        ? Formula.Storage.TWO_HALVES
        : port.bits() == Long.SIZE ? Formula.Storage.LONG_WORD : Formula.Storage.WORD;
  }

  /** Rounding to a half could turn any error into a whole step, so a half gets no slack. */
  private double tolerance(Items.Port port) {
    if (!port.tensor().type().scalar().isFloat() || !port.value().type().isFloat()) {
      return Formula.SAME_BITS;
    }
    Tolerance given = problem.tolerance(port.place().memory());
    double relative = given.relative() * effects.known().of(port.value()).least();
    return port.isHalf() ? 0 : Math.max(given.absolute(), relative);
  }
}
