package dev.sonde;

import static com.tngtech.archunit.base.DescribedPredicate.not;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.core.domain.properties.HasName.Predicates.name;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noMethods;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import dev.sonde.vm.Vm;
import java.util.List;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
    private static final JavaClasses PRODUCT = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .importPackages("dev.sonde");

    @Test
    void onlyTheCoreTouchesTheBindings() {
        noClasses()
                .that()
                .resideOutsideOfPackages("dev.sonde.core", "dev.sonde.bindings")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("dev.sonde.bindings")
                .check(PRODUCT);
    }

    @Test
    void theValuesImportNothingOfSondes() {
        noClasses()
                .that()
                .resideInAPackage("dev.sonde.sample")
                .should()
                .dependOnClassesThat(resideInAPackage("dev.sonde..").and(not(resideInAPackage("dev.sonde.sample"))))
                .check(PRODUCT);
    }

    @Test
    void onlyTheCommandAndTheTestIntegrationsUseTheFrontDoor() {
        noClasses()
                .that()
                .resideOutsideOfPackages(
                        "dev.sonde",
                        "dev.sonde.cli",
                        "dev.sonde.junit",
                        "dev.sonde.suite",
                        "dev.sonde.assertj",
                        "dev.sonde.jmh")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("dev.sonde")
                .check(PRODUCT);
    }

    @Test
    void onlyTheCommandUsesPicocli() {
        noClasses()
                .that()
                .resideOutsideOfPackage("dev.sonde.cli")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("picocli..")
                .check(PRODUCT);
    }

    @Test
    void onlyItsIntegrationUsesJunit() {
        noClasses()
                .that()
                .resideOutsideOfPackages("dev.sonde.junit", "dev.sonde.suite")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("org.junit..")
                .check(PRODUCT);
    }

    @Test
    void packagesHaveNoCycles() {
        // Vm names its implementations, so it and they count as one.
        slices().matching("dev.(**)")
                .should()
                .beFreeOfCycles()
                .ignoreDependency(
                        name(Vm.class.getName()), resideInAnyPackage("dev.sonde.vm.hotspot", "dev.sonde.vm.openj9"))
                .check(PRODUCT);
    }

    @Test
    void onlyVmAsksWhichVmRuns() {
        noClasses()
                .that()
                .resideOutsideOfPackage("dev.sonde.vm..")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("dev.sonde.vm.hotspot", "dev.sonde.vm.openj9")
                .check(PRODUCT);
    }

    /** Each may use only those after it. */
    @Test
    void aSampleGoesOneWay() {
        List<String> layers = List.of("recording", "source", "store", "decode", "vm", "config", "model");
        for (int i = 1; i < layers.size(); i++) {
            noClasses()
                    .that()
                    .resideInAPackage("dev.sonde." + layers.get(i) + "..")
                    .should()
                    .dependOnClassesThat()
                    .resideInAnyPackage(layers.subList(0, i).stream()
                            .map(layer -> "dev.sonde." + layer + "..")
                            .toArray(String[]::new))
                    .check(PRODUCT);
        }
    }

    @Test
    void filesAndReportsKnowNothingOfSampling() {
        noClasses()
                .that()
                .resideInAnyPackage("dev.sonde.codec..", "dev.sonde.report..", "dev.sonde.io", "dev.sonde.model")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(
                        "dev.sonde.recording",
                        "dev.sonde.source..",
                        "dev.sonde.decode",
                        "dev.sonde.vm..",
                        "dev.sonde.core")
                .check(PRODUCT);
    }

    @Test
    void noMethodIsNative() {
        noMethods().should().haveModifier(JavaModifier.NATIVE).check(PRODUCT);
    }
}
