package dev.lockstep.cli;

import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideOutsideOfPackages;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Holds the arrows of docs/architecture.md. */
class ArchitectureTest {
  private static final JavaClasses CLASSES =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .importPackages("dev.lockstep");

  /**
   * Each package, and all that it may use beside {@code core}. A name with a star includes the
   * packages inside it.
   */
  private static final String ARROWS =
      """
      core:
      mncore2.isa:
      mncore2.arith: mncore2.isa
      mncore2.check: mncore2.isa
      mncore2.asm: mncore2.isa mncore2.arith mncore2.check
      mncore2.emu: mncore2.isa mncore2.arith
      mncore2.tensor: mncore2.isa mncore2.arith
      mncore2*: mncore2*
      vc4.isa:
      vc4.arith: vc4.isa
      vc4.check: vc4.isa
      vc4.asm: vc4.isa vc4.arith vc4.check
      vc4.emu: vc4.isa vc4.arith
      vc4*: vc4*
      imagine.isa:
      imagine.arith: imagine.isa
      imagine.asm: imagine.isa
      imagine.check: imagine.isa
      imagine.emu: imagine.isa imagine.arith imagine.check
      imagine*: imagine*
      compiler.syntax:
      compiler.ir:
      compiler.run: compiler.ir
      compiler.pass: compiler.ir compiler.run
      compiler.tree: compiler.syntax compiler.ir
      compiler.lower: compiler.syntax compiler.ir compiler.tree
      compiler*: compiler*
      targets*: targets* compiler* mncore2* vc4* imagine*
      flow: targets* compiler*
      flow*: flow* targets* compiler*
      studio*: studio* compiler* mncore2* vc4* imagine*
      measure*: measure* flow* targets* compiler*
      """;

  private static String pattern(String name) {
    return "dev.lockstep." + name.replace("*", "..");
  }

  @Test
  void packagesDependOnlyOnThoseBelowThem() {
    for (String arrow : ARROWS.lines().toList()) {
      String[] allowed =
          Stream.of((arrow.replace(":", "") + " core").split(" "))
              .map(ArchitectureTest::pattern)
              .toArray(String[]::new);
      noClasses()
          .that()
          .resideInAPackage(allowed[0])
          .should()
          .dependOnClassesThat(
              resideInAPackage("dev.lockstep..").and(resideOutsideOfPackages(allowed)))
          .check(CLASSES);
    }
  }

  @Test
  void onlyTheCommandLinePrintsOrExits() {
    noClasses()
        .that()
        .resideOutsideOfPackage("dev.lockstep.cli..")
        .should()
        .accessField(System.class, "out")
        .orShould()
        .accessField(System.class, "err")
        .orShould()
        .callMethod(System.class, "exit", int.class)
        .check(CLASSES);
  }
}
