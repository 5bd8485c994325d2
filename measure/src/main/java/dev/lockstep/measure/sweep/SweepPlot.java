package dev.lockstep.measure.sweep;

import dev.lockstep.core.Png;
import dev.lockstep.flow.Figures;
import java.awt.BasicStroke;
import java.awt.Color;
import java.nio.file.Path;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.SequencedMap;
import java.util.TreeMap;
import org.knowm.xchart.CategoryChart;
import org.knowm.xchart.CategorySeries;
import org.knowm.xchart.XYChart;
import org.knowm.xchart.XYSeries;
import org.knowm.xchart.internal.chartpart.Chart;
import org.knowm.xchart.internal.series.MarkerSeries;
import org.knowm.xchart.style.AxesChartStyler;
import org.knowm.xchart.style.Styler;
import org.knowm.xchart.style.lines.SeriesLines;
import org.knowm.xchart.style.markers.SeriesMarkers;

/** Plots sweeps against the limit that the memory's bandwidth sets. */
public final class SweepPlot {
  private static final int WIDTH = 1100;
  private static final int HEIGHT = 640;
  private static final int MOST_BARS = 40;
  private static final int LONGEST_NAME = 32;
  private static final int FAINT = 90;
  private static final int NEAR = 8;

  /** These stay apart for the colour-blind (Okabe and Ito). */
  private static final int[] COLOURS = {0x0072b2, 0x56b4e9, 0xd55e00, 0xe69f00, 0x009e73, 0xcc79a7};

  private SweepPlot() {}

  /** Draws flows' rates over their sizes, or a bar for each of one kernel's fastest settings. */
  public static void write(Path file, List<Results> sweeps) {
    Results first = sweeps.getFirst();
    Png.write(
        file,
        WIDTH,
        HEIGHT,
        pen ->
            (first.unit().equals(FlowSweep.UNIT) ? overSizes(sweeps) : bars(first))
                .paint(pen, WIDTH, HEIGHT));
  }

  private static void style(Chart<? extends AxesChartStyler, ?> chart, String unit) {
    chart.setYAxisTitle(unit);
    chart
        .getStyler()
        .setYAxisMin(0.0)
        .setLocale(Locale.ROOT)
        .setChartBackgroundColor(Color.WHITE)
        .setLegendPosition(Styler.LegendPosition.OutsideE);
  }

  /** Returns the side of a square of as many cells, in octaves. */
  private static double octaves(Trial trial) {
    return Math.log((double) FlowSweep.size(trial.setting().get(FlowSweep.SIZE)).cells())
        / Math.log(4);
  }

  private static XYChart overSizes(List<Results> sweeps) {
    XYChart chart = new XYChart(WIDTH, HEIGHT);
    style(chart, FlowSweep.UNIT);
    chart.setTitle("The best setting at each size, and the others as dots");
    chart.setXAxisTitle("side of a square of as many cells");
    chart
        .getStyler()
        .setxAxisTickLabelsFormattingFunction(
            x -> Math.abs(x - Math.rint(x)) < 1e-6 ? "" + Math.round(Math.pow(2, x)) : " ");
    int count = 0;
    for (Results sweep : sweeps) {
      for (Map.Entry<Object, List<Trial>> kind :
          new TreeMap<>(sweep.byKind()).reversed().entrySet()) {
        String name =
            sweep.name().substring(0, Math.min(sweep.name().length(), LONGEST_NAME))
                + ", "
                + kind.getKey();
        // Two files may have one name, and two series may not.
        add(
            chart,
            name + " ".repeat(count),
            kind.getValue(),
            sweep.bandwidth(),
            new Color(COLOURS[count++ % COLOURS.length]));
      }
    }
    return chart;
  }

  private static void add(
      XYChart chart, String name, List<Trial> trials, double bandwidth, Color colour) {
    Map<Double, Double> best = new TreeMap<>();
    Map<Double, Double> limits = new TreeMap<>();
    for (Trial trial : trials) {
      best.merge(octaves(trial), trial.rate(), Math::max);
      limits.put(octaves(trial), trial.limit(bandwidth));
    }
    line(chart, name, best, colour).setMarker(SeriesMarkers.CIRCLE).setMarkerColor(colour);
    XYSeries dots =
        chart.addSeries(
            "all of " + name,
            trials.stream().map(SweepPlot::octaves).toList(),
            trials.stream().map(Trial::rate).toList());
    dots.setXYSeriesRenderStyle(XYSeries.XYSeriesRenderStyle.Scatter)
        .setMarker(SeriesMarkers.CIRCLE)
        .setMarkerColor(new Color(colour.getRed(), colour.getGreen(), colour.getBlue(), FAINT))
        .setShowInLegend(false);
    if (bandwidth > 0) {
      List.copyOf(limits.entrySet())
          .forEach(
              limit ->
                  limits.putIfAbsent(
                      limit.getKey() + (limits.size() == 1 ? 0.5 : 0), limit.getValue()));
      dashed(
          line(
              chart,
              "its limit at "
                  + Figures.brief(bandwidth)
                  + " GB/s"
                  + " ".repeat(chart.getSeriesMap().size()),
              limits,
              colour));
    }
  }

  private static XYSeries line(
      XYChart chart, String name, Map<Double, Double> points, Color colour) {
    XYSeries series =
        chart.addSeries(name, List.copyOf(points.keySet()), List.copyOf(points.values()));
    series.setLineColor(colour).setLineStyle(new BasicStroke(2));
    return series;
  }

  private static void dashed(MarkerSeries series) {
    series.setMarker(SeriesMarkers.NONE).setLineStyle(SeriesLines.DASH_DASH);
  }

  /** Names the factors in which a trial differs from any of the others. */
  private static String label(Trial trial, List<Trial> all) {
    SequencedMap<String, Object> values = new LinkedHashMap<>(trial.setting().values());
    values
        .keySet()
        .removeIf(
            factor ->
                all.size() > 1
                    && all.stream()
                        .allMatch(other -> other.setting().get(factor).equals(values.get(factor))));
    return new Setting(values).toString();
  }

  private static CategoryChart bars(Results sweep) {
    CategoryChart chart = new CategoryChart(WIDTH, HEIGHT);
    style(chart, sweep.unit());
    chart.setTitle(
        sweep.name() + ", whose memory moves " + Figures.brief(sweep.bandwidth()) + " GB/s");
    chart.getStyler().setOverlapped(true).setXAxisLabelRotation(90);
    List<Trial> fastest =
        sweep.byKind().values().stream()
            .flatMap(List::stream)
            .sorted(Comparator.comparingDouble(Trial::rate).reversed())
            .limit(MOST_BARS)
            .toList();
    List<String> names = fastest.stream().map(trial -> label(trial, fastest)).toList();
    chart
        .addSeries("each array's bytes, once", names, fastest.stream().map(Trial::rate).toList())
        .setFillColor(new Color(COLOURS[0]));
    // A limit far above would flatten the bars.
    if (sweep.bandwidth() < NEAR * fastest.getFirst().rate()) {
      dashed(
          chart
              .addSeries(
                  "the memory's bandwidth",
                  names,
                  Collections.nCopies(names.size(), sweep.bandwidth()))
              .setChartCategorySeriesRenderStyle(CategorySeries.CategorySeriesRenderStyle.Line));
    }
    return chart;
  }
}
