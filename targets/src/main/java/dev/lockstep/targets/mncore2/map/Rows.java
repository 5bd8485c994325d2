package dev.lockstep.targets.mncore2.map;

import dev.lockstep.compiler.ir.Builder;
import dev.lockstep.compiler.ir.Op;
import dev.lockstep.compiler.ir.Type;
import dev.lockstep.compiler.ir.Value;
import dev.lockstep.core.Span;
import dev.lockstep.targets.mncore2.Problem;
import dev.lockstep.targets.mncore2.effect.Effects;
import dev.lockstep.targets.mncore2.select.Choices;
import dev.lockstep.targets.mncore2.select.Formula;
import dev.lockstep.targets.mncore2.select.Selection;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A formula, and the addresses of its operands in each cycle that is to run it.
 *
 * @param rows for each cycle, the spots of the results and then of the sources
 */
record Rows(Formula formula, List<List<Spot>> rows) {
  private static final int HALF = 16;

  /** Returns what a PE must do for all its work-items. */
  static List<Rows> of(Problem problem, Effects effects) {
    Items items = new Items(problem, effects);
    List<Rows> all = new ArrayList<>();
    for (Rows words : new Words(problem, effects, items).rows()) {
      all.add(words.packed(items.ports.getFirst().place().span()));
    }
    all = all.stream().map(rows -> rows.inLowWords(effects.out(), problem)).toList();
    checkApart(all, items.ports.getFirst().place().span());
    return all;
  }

  int results() {
    return formula.results().size();
  }

  Formula.Storage storage(int port) {
    return port < results()
        ? formula.results().get(port).storage()
        : formula.sources().get(port - results()).storage();
  }

  boolean isIndexed(int port) {
    return port >= results() && formula.sources().get(port - results()).index() != null;
  }

  /** Returns how many words an operand has. */
  int words(int port) {
    Formula.Storage storage = storage(port);
    return (storage == Formula.Storage.WORD || storage == Formula.Storage.TWO_HALVES) ? 1 : 2;
  }

  private Formula stored(UnaryOperator<Formula.Storage> change) {
    return new Formula(
        formula.sources().stream()
            .map(old -> new Formula.Source(old.value(), change.apply(old.storage()), old.index()))
            .toList(),
        formula.results().stream()
            .map(
                old ->
                    new Formula.Result(old.value(), change.apply(old.storage()), old.tolerance()))
            .toList(),
        formula.known());
  }

  /** Joins the work-items of a long word, where they are in the same lane of every operand. */
  private Rows packed(Span span) {
    List<Formula.Storage> storages =
        IntStream.range(0, rows.getFirst().size()).mapToObj(this::storage).distinct().toList();
    if (storages.equals(List.of(Formula.Storage.TWO_HALVES))) {
      Rows fours = joined(4, stored(_ -> Formula.Storage.FOUR_HALVES));
      if (fours != null && Selection.of(fours.formula, new Choices()) != null) {
        return fours;
      }
    }
    Rows pairs =
        formula.isWide()
            ? null
            : joined(
                2, stored(old -> old == Formula.Storage.WORD ? Formula.Storage.LONG_WORD : old));
    if (pairs == null && storages.contains(Formula.Storage.TWO_HALVES)) {
      throw new NotElementWise(
          span, "halves must be in the same lanes of all operands, and computed with as floats");
    }
    return pairs == null ? this : pairs;
  }

  private @Nullable Rows joined(int lanes, Formula joined) {
    SortedMap<Spot, List<Spot>> fewer = new TreeMap<>();
    for (List<Spot> row : rows) {
      List<Spot> starts = new ArrayList<>();
      Set<Integer> used = new HashSet<>();
      for (int port = 0; port < row.size(); port++) {
        int bits = storage(port) == Formula.Storage.TWO_HALVES ? HALF : Integer.SIZE;
        starts.add(row.get(port).alignedTo(bits * lanes));
        used.add(row.get(port).bit() / bits % lanes);
      }
      if (used.size() > 1
          || !fewer.computeIfAbsent(starts.getFirst(), _ -> starts).equals(starts)) {
        return null;
      }
    }
    return new Rows(joined, List.copyOf(fewer.values()));
  }

  /** Reads and writes 64-bit integers as single words, if the work on them is all in 32 bits. */
  private Rows inLowWords(Builder out, Problem problem) {
    List<Formula.Source> sources = new ArrayList<>();
    List<Formula.Result> narrow = new ArrayList<>();
    List<Function<List<Spot>, Spot>> spots = new ArrayList<>();
    Formula.Storage word = Formula.Storage.WORD;
    for (int i = 0; i < results(); i++) {
      int port = i;
      Formula.Result result = formula.results().get(i);
      if (!result.value().isSignExtension()) {
        narrow.add(result);
        spots.add(row -> row.get(port));
        continue;
      }
      Value low = result.value().operand(0);
      Value high = out.apply(Op.SAR, low, Integer.SIZE - 1);
      narrow.add(new Formula.Result(low, word, result.tolerance()));
      spots.add(row -> row.get(port).plus(Integer.SIZE));
      if (!high.is(0) || !problem.contest() || problem.overwritesInputs()) {
        narrow.add(new Formula.Result(high, word, result.tolerance()));
        spots.add(row -> row.get(port));
      }
    }
    for (int i = 0; i < formula.sources().size(); i++) {
      int port = results() + i;
      Formula.Source source = formula.sources().get(i);
      boolean isLong = source.value().type() == Type.I64;
      sources.add(
          isLong
              ? new Formula.Source(out.convert(Type.I32, source.value()), word, source.index())
              : source);
      spots.add(row -> row.get(port).plus(isLong ? Integer.SIZE : 0));
    }
    Formula inWords = new Formula(sources, narrow, formula.known());
    return (!formula.isWide() || inWords.isWide())
        ? this
        : new Rows(
            inWords,
            rows.stream()
                .map(row -> spots.stream().map(spot -> spot.apply(row)).toList())
                .toList());
  }

  /** Checks that no word is written twice, or written in one cycle and read in another. */
  private static void checkApart(List<Rows> all, Span span) {
    Map<Spot, List<Spot>> writers = new HashMap<>();
    for (boolean writing : new boolean[] {true, false}) {
      for (Rows rows : all) {
        for (List<Spot> row : rows.rows) {
          for (int port = writing ? 0 : rows.results();
              port < (writing ? rows.results() : row.size());
              port++) {
            for (int word = 0; word < rows.words(port) && !rows.isIndexed(port); word++) {
              Spot spot = row.get(port).plus(word * Integer.SIZE);
              boolean clashes =
                  writing
                      ? writers.put(spot, row) != null
                      : !writers.getOrDefault(spot, row).equals(row);
              if (clashes) {
                throw new NotElementWise(
                    span, "this result shares a word with what other work-items use");
              }
            }
          }
        }
      }
    }
  }
}
