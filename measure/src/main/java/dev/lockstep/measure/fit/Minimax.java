package dev.lockstep.measure.fit;

import dev.lockstep.measure.Real;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.DoubleUnaryOperator;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/**
 * Finds the polynomial with the least weighted error, by Remez's exchange on a grid.
 *
 * <p>The best polynomial of n coefficients has an error that takes its largest size, with
 * alternating signs, at n + 1 points. So the search levels the error on n + 1 points, swaps the
 * grid's worst point in, and repeats. The leading coefficients are then rounded one at a time, and
 * the rest are fitted again to make up for each rounding.
 */
public final class Minimax {
  private static final int GRID = 240;
  private static final int ROUNDED_IN_TURN = 3;
  private static final int MOST_EXCHANGES = 500;
  private static final double LEVEL_ENOUGH = 1.001;

  private final List<Point> grid;

  /**
   * A polynomial.
   *
   * @param coefficients from the constant term up
   * @param error the largest weighted error on the grid, in exact arithmetic
   */
  public record Polynomial(List<Double> coefficients, double error) {}

  private record Point(Real x, Real y, double weight) {
    double error(List<Real> coefficients) {
      Real sum = Real.of(0);
      for (Real coefficient : coefficients.reversed()) {
        sum = sum.times(x).plus(coefficient);
      }
      return y.minus(sum).toDouble() * weight;
    }

    /** Returns what the higher terms must match once the constant term is settled. */
    Point without(double constant) {
      return new Point(x, y.plus(-constant).over(x), weight * Math.abs(x.toDouble()));
    }
  }

  /** The function is never asked for its value at the ends or the middle of the interval. */
  public Minimax(double from, double to, UnaryOperator<Real> function, DoubleUnaryOperator weight) {
    grid =
        IntStream.range(0, GRID)
            .mapToDouble(i -> (1 - StrictMath.cos(Math.PI * (i + 0.5) / GRID)) / 2)
            .map(share -> from + (to - from) * share)
            .mapToObj(
                x ->
                    new Point(
                        Real.of(x), function.apply(Real.of(x)), Math.abs(weight.applyAsDouble(x))))
            .toList();
  }

  /** Returns the best polynomial whose coefficients {@code rounding} leaves as they are. */
  public Polynomial fit(int degree, DoubleUnaryOperator rounding) {
    List<Double> settled = new ArrayList<>();
    List<Point> rest = grid;
    while (settled.size() <= degree) {
      List<Real> best = exchange(rest, degree + 1 - settled.size());
      for (Real exact : settled.size() < ROUNDED_IN_TURN ? best.subList(0, 1) : best) {
        double rounded = rounding.applyAsDouble(exact.toDouble());
        settled.add(rounded);
        rest = rest.stream().map(point -> point.without(rounded)).toList();
      }
    }
    double[] errors = errors(grid, settled.stream().map(Real::of).toList());
    return new Polynomial(List.copyOf(settled), Math.abs(errors[worst(errors)]));
  }

  private static List<Real> exchange(List<Point> points, int terms) {
    List<Integer> chosen = new ArrayList<>();
    for (int i = 0; i <= terms; i++) {
      chosen.add((2 * i + 1) * GRID / (2 * terms + 3));
    }
    for (int turn = 0; turn < MOST_EXCHANGES; turn++) {
      List<Real> coefficients = level(chosen.stream().map(points::get).toList());
      double[] errors = errors(points, coefficients);
      int worst = worst(errors);
      if (Math.abs(errors[worst]) <= LEVEL_ENOUGH * Math.abs(errors[chosen.getFirst()])) {
        return coefficients;
      }
      swapIn(chosen, worst, errors);
    }
    throw new IllegalStateException("the fit does not converge");
  }

  /** Adds a point and drops another, so that the signs of the errors still alternate. */
  private static void swapIn(List<Integer> chosen, int point, double[] errors) {
    int place = (int) chosen.stream().filter(other -> other < point).count();
    int drop = place == 0 ? chosen.size() : 0;
    if (place > 0 && errors[chosen.get(place - 1)] * errors[point] > 0) {
      drop = place - 1;
    } else if (place < chosen.size() && errors[chosen.get(place)] * errors[point] > 0) {
      drop = place + 1;
    }
    chosen.add(place, point);
    chosen.remove(/* index */ drop);
  }

  /** Returns the polynomial whose errors at the points are equal in size and alternate in sign. */
  private static List<Real> level(List<Point> points) {
    Real[] values = differences(points, i -> points.get(i).y());
    Real[] swings = differences(points, i -> Real.of((1 - i % 2 * 2) / points.get(i).weight()));
    int terms = points.size() - 1;
    Real error = values[terms].over(swings[terms]);
    Real[] coefficients = new Real[terms];
    Arrays.setAll(coefficients, i -> values[i].minus(error.times(swings[i])));
    // From Newton's form to powers of x.
    for (int i = terms - 2; i >= 0; i--) {
      for (int j = i; j < terms - 1; j++) {
        coefficients[j] = coefficients[j].minus(points.get(i).x().times(coefficients[j + 1]));
      }
    }
    return List.of(coefficients);
  }

  /** Returns Newton's divided differences. */
  private static Real[] differences(List<Point> points, Function<Integer, Real> value) {
    Real[] table = new Real[points.size()];
    Arrays.setAll(table, value::apply);
    for (int order = 1; order < table.length; order++) {
      for (int i = table.length - 1; i >= order; i--) {
        Real span = points.get(i).x().minus(points.get(i - order).x());
        table[i] = table[i].minus(table[i - 1]).over(span);
      }
    }
    return table;
  }

  private static double[] errors(List<Point> points, List<Real> coefficients) {
    return points.stream().mapToDouble(point -> point.error(coefficients)).toArray();
  }

  private static int worst(double[] errors) {
    int worst = 0;
    for (int i = 1; i < errors.length; i++) {
      worst = Math.abs(errors[i]) > Math.abs(errors[worst]) ? i : worst;
    }
    return worst;
  }
}
