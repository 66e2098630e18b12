package dev.reckon;

import static org.assertj.core.api.Assertions.assertThat;

import japicmp.cmp.JApiCmpArchive;
import japicmp.cmp.JarArchiveComparator;
import japicmp.cmp.JarArchiveComparatorOptions;
import japicmp.model.AccessModifier;
import japicmp.model.JApiBehavior;
import japicmp.model.JApiClass;
import japicmp.model.JApiCompatibility;
import japicmp.model.JApiCompatibilityChangeType;
import japicmp.model.JApiMethod;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

/** Compares the API with that of a release, whose jars {@code tools/compare-api} leaves in a folder. */
@EnabledIfSystemProperty(named = "api.baseline", matches = ".+")
class ReleasedApiTest {
    private static final Path ROOT = Path.of("../..");

    @Test
    void changelogNamesEveryBreak() throws IOException {
        JarArchiveComparatorOptions options = new JarArchiveComparatorOptions();
        options.setAccessModifier(AccessModifier.PROTECTED);
        options.getIgnoreMissingClasses().setIgnoreAllMissingClasses(true);
        List<JApiClass> classes = new JarArchiveComparator(options)
                .compare(jarsIn(Path.of(System.getProperty("api.baseline"))), jarsIn(ROOT));
        classes.removeIf(type -> type.getFullyQualifiedName().startsWith("dev.reckon.internal."));
        Set<String> breaks = new TreeSet<>();
        for (JApiClass type : classes) {
            String name = type.getFullyQualifiedName().replaceFirst(".*\\.", "").replace('$', '.');
            if (isBreak(type)) {
                breaks.add(name);
            }
            type.getFields().stream()
                    .filter(ReleasedApiTest::isBreak)
                    .forEach(field -> breaks.add(name + "." + field.getName()));
            Stream.concat(
                            type.getMethods().stream().filter(method -> !isNewAttributeWithADefault(method)),
                            type.getConstructors().stream())
                    .filter(ReleasedApiTest::isCallable)
                    .filter(ReleasedApiTest::isBreak)
                    .forEach(member -> breaks.add(name + "." + member.getName()));
        }
        String changelog = Files.readString(ROOT.resolve("CHANGELOG.md"));

        assertThat(classes)
                .as("the classes that both have")
                .anyMatch(type ->
                        type.getOldClass().isPresent() && type.getNewClass().isPresent());
        assertThat(breaks)
                .filteredOn(name -> !changelog.contains("`" + name + "`"))
                .isEmpty();
    }

    private static boolean isBreak(JApiCompatibility element) {
        return element.getCompatibilityChanges().stream()
                // Callers and implementations keep working (JLS 13.5), though japicmp says otherwise.
                .filter(change -> change.getType() != JApiCompatibilityChangeType.METHOD_ABSTRACT_NOW_DEFAULT)
                .anyMatch(change -> !change.isBinaryCompatible() || !change.isSourceCompatible());
    }

    /** japicmp also reports the package-private members of a public class. */
    private static boolean isCallable(JApiBehavior member) {
        return Stream.of(
                        member.getAccessModifier().getOldModifier(),
                        member.getAccessModifier().getNewModifier())
                .flatMap(Optional::stream)
                .anyMatch(access -> access == AccessModifier.PUBLIC || access == AccessModifier.PROTECTED);
    }

    /** japicmp takes it for a new abstract method. */
    private static boolean isNewAttributeWithADefault(JApiMethod method) {
        return method.getOldMethod().isEmpty()
                && method.getNewMethod()
                        .filter(added -> added.getMethodInfo2().getAttribute("AnnotationDefault") != null)
                        .isPresent();
    }

    /** Returns the jars that programs compile against, in whichever modules a checkout has them. */
    private static List<JApiCmpArchive> jarsIn(Path checkout) throws IOException {
        try (Stream<Path> files = Files.walk(checkout, 4)) {
            return files.filter(
                            file -> checkout.relativize(file)
                                    .toString()
                                    .matches(
                                            "(autoconfigure(/\\w+)?|dashboard|tools/testkit)/target/reckon-.*(\\d|SNAPSHOT)\\.jar"))
                    .map(jar -> new JApiCmpArchive(jar.toFile(), ""))
                    .toList();
        }
    }
}
