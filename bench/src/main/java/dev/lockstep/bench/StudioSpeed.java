package dev.lockstep.bench;

import dev.lockstep.core.Source;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.IntConsumer;

/**
 * Times {@code lockstep studio} through the requests that its page sends. {@code GPU_FFT} names the
 * folder of GPU_FFT's hex files.
 */
final class StudioSpeed implements AutoCloseable {
  private static final int DENSE_STEPS = 10_000;
  private static final int MOVES = 40;

  private final HttpClient client =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  private final Process server;
  private final URI url;
  private final Path file;
  private final String options;
  private long build;

  private StudioSpeed(Path file, String options) {
    this.file = file;
    this.options = options;
    try {
      server = Servers.start("./lockstep", "studio", "--no-browser", file.toString());
      url = URI.create(server.inputReader().readLine());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static void measure() {
    System.out.println("| Action" + Servers.COLUMNS);
    Path hsv = Path.of("examples/mncore2/hsv/solution.vsm");
    String text = Source.read(hsv).text();
    List<StudioSpeed> started = new ArrayList<>();
    Servers.report(
        "from the command to the first tensor",
        5,
        _ -> {
          started.add(new StudioSpeed(hsv, "--testcase testcase.vsm"));
          started.getLast().open(text);
          started.getLast().ask("array", "\"array\":0");
        });
    Servers.report(
        "from an edit of HSV to RGB to its verdict",
        MOVES,
        i -> started.getLast().build(text.replace("6.0", "6." + i)));
    started.forEach(StudioSpeed::close);
    travel("dense MN-Core 2", Path.of(Processes.write("dense-steps.vsm", dense())), "", "LM1");
    String shaders = System.getenv("GPU_FFT");
    if (shaders != null) {
      travel("64k FFT", Path.of(shaders, "shader_64k.hex"), "--fft 65536", "A");
    }
  }

  /** Each step gives both local memories new floats that differ in every PE. */
  private static String dense() {
    StringBuilder text =
        new StringBuilder(
            "imm i\"6\" $t\nipassa $l2bid $nowrite\nilsl $aluf $t $nowrite\nior $l1bid $aluf $nowrite\n");
    text.append(
        "ilsl $aluf $t $nowrite\niadd $peid $aluf $lr0v\nimm f\"1.5\" $t\nnop\nior $lr0v $t $nowrite\n");
    for (long step = text.toString().lines().count(); step < DENSE_STEPS; step++) {
      text.append(
          "iinc $aluf $lm%1$dv $lr%2$dv; fvfma $aluf $aluf $aluf $ln%1$dv $ls%2$dv\n"
              .formatted(step * 8 % 4096, step * 8 % 512));
    }
    return text.toString();
  }

  private static void travel(String name, Path file, String options, String space) {
    try (StudioSpeed studio = new StudioSpeed(file, options)) {
      Servers.report(
          name + ": open and run to the end", 1, _ -> studio.open(Source.read(file).text()));
      int steps = (int) Servers.number(studio.move("SEEK", Integer.MAX_VALUE), "reached");
      Random random = new Random(1);
      String look =
          "\"format\":\"auto\",\"cell\":{\"space\":\"" + space + "\",\"unit\":0,\"address\":0}";
      IntConsumer show =
          step -> {
            studio.move("SEEK", step);
            studio.ask("state", look);
          };
      Servers.report(
          "%s: seek in %,d steps".formatted(name, steps),
          MOVES,
          _ -> show.accept(random.nextInt(steps)));
      Servers.report(name + ": step back", MOVES, i -> show.accept(steps * 2 / 3 - i));
      Servers.report(name + ": step forwards", MOVES, i -> show.accept(steps / 3 + i));
      Servers.report(
          name + ": the origin of a value",
          MOVES / 4,
          _ -> studio.ask("origin", look + ",\"step\":" + random.nextInt(steps)));
      System.out.printf(
          "| %s: peak memory | %,.0f MB | | | |%n", name, Servers.peakMegabytes(studio.server));
    }
  }

  /** Returns what a new studio takes to run a program to its end. */
  static Processes.Cost opening(String file) {
    long start = System.nanoTime();
    try (StudioSpeed studio = new StudioSpeed(Path.of(file), "")) {
      studio.open(Source.read(studio.file).text());
      return new Processes.Cost(
          (System.nanoTime() - start) * 1e-9, Servers.peakMegabytes(studio.server));
    }
  }

  private void build(String text) {
    build =
        Servers.number(
            ask(
                "build",
                "\"file\":{\"path\":%s},\"options\":%s,\"text\":%s"
                    .formatted(
                        Servers.quote(String.valueOf(file.getFileName())),
                        Servers.quote(options),
                        Servers.quote(text))),
            "build");
  }

  private void open(String text) {
    build(text);
    move("SEEK", Integer.MAX_VALUE);
  }

  private String move(String motion, int step) {
    return ask(
        "move",
        "\"motion\":\"%s\",\"step\":%d,\"breakpoints\":[],\"watches\":[]".formatted(motion, step));
  }

  private String ask(String name, String members) {
    HttpRequest request =
        HttpRequest.newBuilder(url.resolve(name))
            .POST(HttpRequest.BodyPublishers.ofString("{\"build\":" + build + "," + members + "}"))
            .build();
    HttpResponse<String> reply =
        client.sendAsync(request, HttpResponse.BodyHandlers.ofString()).join();
    if (reply.statusCode() != 200) {
      throw new IllegalStateException(reply.body());
    }
    return reply.body();
  }

  @Override
  public void close() {
    client.close();
    server.destroy();
    server.onExit().join();
  }
}
