package dev.sonde;

import static com.tngtech.archunit.base.DescribedPredicate.not;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noMethods;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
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
                        "dev.sonde", "dev.sonde.command", "dev.sonde.junit", "dev.sonde.suite", "dev.sonde.assertj")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("dev.sonde")
                .check(PRODUCT);
    }

    @Test
    void onlyTheCommandUsesPicocli() {
        noClasses()
                .that()
                .resideOutsideOfPackage("dev.sonde.command")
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
        slices().matching("dev.(**)").should().beFreeOfCycles().check(PRODUCT);
    }

    @Test
    void noMethodIsNative() {
        noMethods().should().haveModifier(JavaModifier.NATIVE).check(PRODUCT);
    }
}
