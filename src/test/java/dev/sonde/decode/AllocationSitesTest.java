package dev.sonde.decode;

import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import org.junit.jupiter.api.Test;

class AllocationSitesTest {
    @Test
    void everyClassOfSondesButSondeAndTheDoctorIsKnownAsItsOwn() {
        assertThat(new ClassFileImporter()
                        .withImportOption(new ImportOption.DoNotIncludeTests())
                        .importPackages("dev.sonde"))
                .extracting(JavaClass::getName)
                .filteredOn(name -> !AllocationSites.isOwn(name))
                .isNotEmpty()
                .allMatch(name -> name.matches("dev\\.sonde\\.(Sonde(\\$.*)?|package-info|doctor\\..*)"));
    }
}
