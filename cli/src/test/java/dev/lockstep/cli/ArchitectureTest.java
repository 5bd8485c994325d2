package dev.lockstep.cli;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.Architectures.layeredArchitecture;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import org.junit.jupiter.api.Test;

/** Holds the arrows of docs/architecture.md. */
class ArchitectureTest {
  private static final JavaClasses CLASSES =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .importPackages("dev.lockstep");

  @Test
  void packagesDependOnlyOnThoseBelowThem() {
    layeredArchitecture()
        .consideringOnlyDependenciesInLayers()
        .layer("core")
        .definedBy("dev.lockstep.core")
        .layer("isa")
        .definedBy("..mncore2.isa")
        .layer("arith")
        .definedBy("..mncore2.arith")
        .layer("check")
        .definedBy("..mncore2.check")
        .layer("asm")
        .definedBy("..mncore2.asm")
        .layer("emu")
        .definedBy("..mncore2.emu")
        .layer("tensor")
        .definedBy("..mncore2.tensor")
        .layer("judge")
        .definedBy("..mncore2.judge")
        .layer("cli")
        .definedBy("dev.lockstep.cli..")
        .whereLayer("core")
        .mayNotAccessAnyLayer()
        .whereLayer("isa")
        .mayOnlyAccessLayers("core")
        .whereLayer("arith")
        .mayOnlyAccessLayers("core", "isa")
        .whereLayer("check")
        .mayOnlyAccessLayers("core", "isa")
        .whereLayer("asm")
        .mayOnlyAccessLayers("core", "isa", "arith", "check")
        .whereLayer("emu")
        .mayOnlyAccessLayers("core", "isa", "arith")
        .whereLayer("tensor")
        .mayOnlyAccessLayers("core", "isa", "arith")
        .whereLayer("cli")
        .mayNotBeAccessedByAnyLayer()
        .check(CLASSES);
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
