package dev.lockstep.cli.studio;

import dev.lockstep.cli.BudgetFlags;
import dev.lockstep.cli.Flags;
import dev.lockstep.cli.Main;
import dev.lockstep.cli.UsageException;
import dev.lockstep.cli.imagine.RunCommand;
import dev.lockstep.cli.kernel.KernelLaunch;
import dev.lockstep.core.Diagnostic;
import dev.lockstep.core.InputException;
import dev.lockstep.core.RunLimit;
import dev.lockstep.core.Source;
import dev.lockstep.core.Span;
import dev.lockstep.imagine.Imagine;
import dev.lockstep.imagine.asm.Listing;
import dev.lockstep.mncore2.judge.Testcase;
import dev.lockstep.studio.debug.Build;
import dev.lockstep.studio.debug.Launched;
import dev.lockstep.studio.imagine.ImagineBuilds;
import dev.lockstep.studio.mncore2.MnCore2Builds;
import dev.lockstep.studio.vc4.Vc4Builds;
import dev.lockstep.studio.web.Toolchain;
import dev.lockstep.targets.mncore2.opt.Shortener;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.cli.CommandLine;
import org.apache.commons.cli.Option;
import org.apache.commons.cli.ParseException;
import org.jspecify.annotations.Nullable;

/** Gives the options in the page the meaning that they have for {@code run} and {@code compile}. */
final class CommandLineToolchain implements Toolchain {
  private static final Option TESTCASE = Flags.valued(null, "testcase", "FILE", "");

  private static final Option CONTEST = Flags.flag(null, "contest", "");
  private static final List<Option> VSM_OPTIONS =
      Stream.concat(Stream.of(TESTCASE, CONTEST), BudgetFlags.ALL.stream()).toList();
  private static final List<Option> KERNEL_OPTIONS =
      Stream.concat(Stream.of(TESTCASE, CONTEST), KernelLaunch.OPTIONS.stream()).toList();

  /** No file is named so. The extension tells the page how to colour the code. */
  private static final String LISTING = "<compiled>.";

  private final Map<String, Source> named;
  private final AtomicReference<@Nullable Parsed> lastTestcase = new AtomicReference<>();

  private record Parsed(Source source, Testcase testcase) {}

  /** Takes the testcases that were named on the command line. */
  CommandLineToolchain(Map<String, Source> named) {
    this.named = named;
  }

  @Override
  public Build build(Job job) {
    String name = job.source().name().toLowerCase(Locale.ROOT);
    return withUsageErrors(
        () ->
            switch (name.substring(name.lastIndexOf('.') + 1)) {
              case "vsm" ->
                  MnCore2Builds.of(job.source(), testcase(job, parse(job.options(), VSM_OPTIONS)));
              case "qasm", "hex" -> QpuJob.build(job, parse(job.options(), QpuJob.OPTIONS));
              case "uc" -> imagine(job, parse(job.options(), RunCommand.OPTIONS));
              case "cl" -> kernel(job, parse(quick(job.options()), KERNEL_OPTIONS));
              default ->
                  new Build(
                      List.of(),
                      Build.Tone.PLAIN,
                      "runs only where it is included",
                      null,
                      null,
                      null);
            });
  }

  @Override
  public String optimize(Job job) {
    return withUsageErrors(
        () -> {
          CommandLine line = parse(job.options(), VSM_OPTIONS);
          String text =
              Shortener.shorten(
                      job.source(),
                      testcase(job, line),
                      line.hasOption(CONTEST),
                      BudgetFlags.budget(line))
                  .text();
          // Its comments name the old lines, which are gone once the page has replaced them.
          String origin =
              Pattern.quote(job.source().name().replaceFirst(".*[/\\\\]", "")) + ":\\d+";
          return text.replaceAll(" " + origin, "").replaceAll("(?m) +# *$", "");
        });
  }

  /** A kernel is compiled at every key, so it gets no search unless the options ask for one. */
  private static List<String> quick(List<String> words) {
    boolean asks =
        words.stream().anyMatch(word -> word.startsWith("--effort") || word.startsWith("--time"));
    return asks ? words : Stream.concat(Stream.of("--effort", "0"), words.stream()).toList();
  }

  private static <T> T withUsageErrors(Supplier<T> work) {
    try {
      return work.get();
    } catch (UsageException | InvalidPathException e) {
      throw new InputException(
          Diagnostic.error(Span.ofFile("options"), "usage", String.valueOf(e.getMessage())));
    }
  }

  private static CommandLine parse(List<String> words, List<Option> known) {
    try {
      CommandLine line = Main.parseOptions(known, words.toArray(String[]::new));
      if (!line.getArgList().isEmpty()) {
        throw new UsageException("`" + line.getArgList().getFirst() + "` belongs to no option");
      }
      return line;
    } catch (ParseException e) {
      throw new UsageException(
          e.getMessage()
              + "; there are "
              + known.stream().map(Flags::spelling).collect(Collectors.joining(", ")));
    }
  }

  /** A large testcase takes longer to parse than a solution to judge, so the last one is kept. */
  private @Nullable Testcase testcase(Job job, CommandLine line) {
    String name = line.getOptionValue(TESTCASE.getLongOpt());
    if (name == null) {
      return null;
    }
    Source source =
        named.containsKey(name) ? named.get(name) : Source.read(job.finder().apply(Path.of(name)));
    Parsed last = lastTestcase.get();
    if (last == null
        || !last.source().name().equals(source.name())
        || !last.source().text().equals(source.text())) {
      last = new Parsed(source, Testcase.parse(source));
      lastTestcase.set(last);
    }
    return last.testcase();
  }

  private Build kernel(Job job, CommandLine line) {
    Testcase testcase = testcase(job, line);
    if (testcase != null) {
      if (!line.getOptionValue("target", "mncore2").equals("mncore2")) {
        throw new UsageException("--testcase needs --target mncore2");
      }
      Source solution =
          Source.of(
              LISTING + "vsm", KernelLaunch.solution(job.source(), line, job.finder(), testcase));
      return MnCore2Builds.of(solution, testcase).compiledTo(solution);
    }
    KernelLaunch launch = new KernelLaunch(job.source(), line, job.finder());
    Launched launched =
        launch.machine().map(machine -> new Launched(machine, launch::results)).orElse(null);
    String text = launch.listing();
    return switch (launch.target()) {
      case "mncore2" -> MnCore2Builds.compiled(Source.of(LISTING + "vsm", text), launched);
      case "vc4" -> Vc4Builds.compiled(Source.of(LISTING + "qasm", text), launched);
      case "imagine" -> ImagineBuilds.compiled(Source.of(LISTING + "uc", text), launched);
      default ->
          new Build(
              List.of(),
              Build.Tone.PLAIN,
              "choose a machine to step",
              Source.of(LISTING + "h", text),
              null,
              null);
    };
  }

  private static Build imagine(Job job, CommandLine line) {
    Listing listing = Listing.of(job.source().name(), job.source().text());
    // The page can stop a program, so it needs no limit.
    Imagine imagine = RunCommand.load(listing, line, RunLimit.NONE, job.finder());
    List<String> results =
        Stream.of(Objects.requireNonNullElse(line.getOptionValues("save"), new String[0]))
            .map(save -> save.split("=", -1)[0])
            .toList();
    return ImagineBuilds.of(
        imagine,
        Imagine.check(listing, imagine.emulator().program().machine()).diagnostics(),
        results);
  }
}
