package dev.lockstep.targets.imagine;

import dev.lockstep.compiler.ir.Access;
import dev.lockstep.compiler.ir.Value;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.IntPredicate;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Answers the compiler's questions about a launch, by looking at all its work-items. */
final class Survey {
  /** The first look is short, since most questions are settled by it. */
  private static final int FIRST_ITERATIONS = 8;

  private static final int MOST_ITERATIONS = 2048;

  final Items items;

  private final Map<Value, Source> sources = new HashMap<>();

  /** What a value depends on, from the least to the most. */
  private enum Source {
    NOTHING,
    LOCAL_IDS,
    IDS,
    /** A number that is not known, in a listing that is made without it. */
    ARGUMENT,
    DATA
  }

  Survey(Items items) {
    this.items = items;
  }

  private Source source(Value value) {
    Source source = sources.get(value);
    if (source == null) {
      source =
          switch (value.op()) {
            case RESULT -> Source.DATA;
            case ARGUMENT -> Source.ARGUMENT;
            case LOCAL_ID -> Source.LOCAL_IDS;
            default -> value.isLeaf() && !value.isConstant() ? Source.IDS : Source.NOTHING;
          };
      for (Value input : value.inputs()) {
        source = Collections.max(List.of(source, source(input)));
      }
      sources.put(value, source);
    }
    return source;
  }

  /** Tells whether the host can compute a value without looking at data. */
  boolean isPositional(Value value) {
    return source(value) != Source.DATA;
  }

  /** Tells whether a value is known for each work-item, without any argument. */
  boolean followsFromIds(Value value) {
    return source(value).compareTo(Source.IDS) <= 0;
  }

  /**
   * Returns a number of iterations, from the first, in which a value does all that it ever does.
   */
  long period(Value value) {
    Source source = source(value);
    boolean repeats = source == Source.LOCAL_IDS && !items.isTiled();
    return Math.min(
        items.iterations(),
        source == Source.NOTHING ? 1 : repeats ? items.grid().groupItems() : Long.MAX_VALUE);
  }

  /** Returns how many iterations to look at together, from one on. */
  int stretchFrom(long first) {
    return (int)
        Math.min(
            items.iterations() - first, Math.clamp(first * 2, FIRST_ITERATIONS, MOST_ITERATIONS));
  }

  /** Tells whether a test of some values holds for any stretch of the work-items. */
  private boolean any(Items.View view, List<Value> values, Predicate<Positions> test) {
    if (!values.stream().allMatch(this::followsFromIds)) {
      return true;
    }
    for (long first = 0; first < items.iterations(); first += stretchFrom(first)) {
      if (test.test(new Positions(items, view, first, stretchFrom(first)))) {
        return true;
      }
    }
    return false;
  }

  private boolean anyItem(
      List<Value> conditions, List<Value> values, Function<Positions, IntPredicate> test) {
    List<Value> all = Stream.concat(conditions.stream(), values.stream()).toList();
    return IntStream.range(0, items.copies())
        .anyMatch(
            copy ->
                any(
                    new Items.View(copy, false),
                    all,
                    at -> at.where(conditions).stream().anyMatch(test.apply(at))));
  }

  /** Tells whether a work-item under some conditions may be outside a memory of a size. */
  boolean mayLeave(Access place, List<Value> conditions, long bytes) {
    return !place.offset().range().isWithin(0, place.places(bytes) - 1)
        && anyItem(
            conditions,
            List.of(place.offset()),
            at -> {
              long[] offsets = at.of(place.offset());
              return lane -> !place.isInside(offsets[lane], bytes);
            });
  }

  /** Tells whether the two accesses of one work-item may share a byte. */
  boolean mayOverlap(Access a, Access b, List<Value> conditions) {
    return anyItem(
        conditions,
        List.of(a.offset(), b.offset()),
        at -> {
          long[] first = at.of(a.offset());
          long[] second = at.of(b.offset());
          return lane -> {
            long distance = first[lane] * a.unit() - second[lane] * b.unit();
            return distance < b.cell().bytes() && -distance < a.cell().bytes();
          };
        });
  }
}
