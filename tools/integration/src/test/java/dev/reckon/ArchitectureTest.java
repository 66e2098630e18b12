package dev.reckon;

import static com.tngtech.archunit.core.domain.JavaCall.Predicates.target;
import static com.tngtech.archunit.core.domain.properties.HasName.Predicates.name;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noMethods;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import io.kubernetes.client.openapi.ApiClient;
import java.lang.reflect.Method;
import java.nio.file.Path;
import java.time.Clock;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
    private static final JavaClasses CLASSES = new ClassFileImporter()
            .importPaths(Stream.of("core", "webhooks", "plan", "remote", "spring")
                    .map(module -> Path.of("../../autoconfigure", module, "target/classes"))
                    .toList());
    // Each may use only those before it.
    private static final List<String> STAGES = List.of(
            "support",
            "codec",
            "model",
            "view",
            "spec",
            "decide",
            "client",
            "cache",
            "cluster",
            "reconcile",
            "coordination",
            "controller",
            "observe",
            "runtime",
            "webhook",
            "crds",
            "plan",
            "remote");

    @Test
    void stagesDependInOneDirection() {
        assertThat(CLASSES.getPackage("dev.reckon.internal").getSubpackages())
                .map(each -> each.getRelativeName())
                .containsExactlyInAnyOrderElementsOf(STAGES);
        for (int i = 0; i < STAGES.size(); i++) {
            String[] later = Stream.concat(
                            STAGES.stream().skip(i + 1L).map(stage -> "dev.reckon.internal." + stage + ".."),
                            Stream.of("dev.reckon.autoconfigure"))
                    .toArray(String[]::new);
            noClasses()
                    .that()
                    .resideInAPackage("dev.reckon.internal." + STAGES.get(i) + "..")
                    .should()
                    .dependOnClassesThat()
                    .resideInAnyPackage(later)
                    .check(CLASSES);
        }
    }

    @Test
    void rulesHaveNoClientCacheClockLockOrLog() {
        Set<JavaClass> pure = new HashSet<>();
        Deque<JavaClass> open = new ArrayDeque<>(CLASSES.stream()
                .filter(type -> type.getSimpleName().endsWith("Rules")
                        || type.getPackageName().endsWith(".decide")
                        || type.getSimpleName().matches("EntryKey|JobRun|OnceNote|Migration|RestartStage|LeaseScope"))
                .toList());
        while (!open.isEmpty()) {
            JavaClass next = open.remove();
            if (pure.add(next)) {
                next.getDirectDependenciesFromSelf().stream()
                        .map(each -> each.getTargetClass().getBaseComponentType())
                        .filter(used -> used.getPackageName().contains(".internal.reconcile"))
                        .forEach(open::add);
            }
        }
        DescribedPredicate<JavaClass> rules = DescribedPredicate.describe("rules, or used by some", pure::contains);

        noClasses()
                .that(rules)
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(
                        "dev.reckon.internal.support",
                        "dev.reckon.internal.client",
                        "dev.reckon.internal.cache",
                        "dev.reckon.internal.cluster",
                        "java.util.concurrent..",
                        "java.io..",
                        "java.net..",
                        "okhttp3..",
                        "org.slf4j..",
                        "io.kubernetes.client.util..")
                .orShould()
                .dependOnClassesThat()
                .belongToAnyOf(
                        Clock.class,
                        System.class,
                        Thread.class,
                        ThreadLocal.class,
                        Random.class,
                        UUID.class,
                        ApiClient.class)
                .orShould()
                .callMethodWhere(target(name("now")))
                .check(CLASSES);
        noMethods()
                .that()
                .areDeclaredInClassesThat(rules)
                .should()
                .haveModifier(JavaModifier.SYNCHRONIZED)
                .check(CLASSES);
    }

    @Test
    void codecDoesNotKnowUntyped() {
        noClasses()
                .that()
                .resideInAPackage("dev.reckon.internal.codec")
                .should()
                .dependOnClassesThat()
                .belongToAnyOf(Untyped.class)
                .check(CLASSES);
    }

    @Test
    void onlyTheAutoConfigurationKnowsSpringsContainer() {
        noClasses()
                .that()
                .resideOutsideOfPackage("dev.reckon.autoconfigure")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(
                        "org.springframework.beans..",
                        "org.springframework.context..",
                        "org.springframework.boot",
                        "org.springframework.boot.autoconfigure..",
                        "org.springframework.boot.context..")
                .check(CLASSES);
    }

    @Test
    void engineNeedsNoWebStackAndNotTheClientsGlobalJson() {
        noClasses()
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("org.springframework.web..", "jakarta.servlet..", "io.fabric8..")
                .check(CLASSES);
        noClasses()
                .should()
                .dependOnClassesThat()
                .haveFullyQualifiedName("io.kubernetes.client.openapi.JSON")
                .check(CLASSES);
    }

    @Test
    void apiStaysSmallAndShowsNothingInternal() {
        var api = CLASSES.stream()
                .filter(type -> type.isTopLevelClass()
                        && !type.getPackageName().contains(".internal")
                        && type.getModifiers().contains(JavaModifier.PUBLIC))
                .toList();

        assertThat(api).hasSizeLessThanOrEqualTo(39);
        assertThat(api.stream()
                        .flatMap(type -> Stream.of(type.reflect().getMethods()))
                        .map(Method::toGenericString))
                .noneMatch(signature -> signature.contains("reckon.internal"));
    }
}
