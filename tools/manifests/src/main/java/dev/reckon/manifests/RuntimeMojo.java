package dev.reckon.manifests;

import com.google.gson.JsonObject;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.maven.plugin.AbstractMojo;
import org.apache.maven.plugin.MojoExecutionException;
import org.apache.maven.plugin.MojoFailureException;
import org.apache.maven.plugins.annotations.LifecyclePhase;
import org.apache.maven.plugins.annotations.Mojo;
import org.apache.maven.plugins.annotations.Parameter;
import org.apache.maven.project.MavenProject;
import org.jspecify.annotations.Nullable;

/**
 * Makes a folder that starts the operator quickly and in little memory: the unpacked application, an AOT cache from a
 * training run, JVM flags, and the script {@code run}. Maven must run on JDK 25 or later. It sets the property
 * {@code reckon.runtime.baseImage} to the image of that very JDK.
 */
@Mojo(name = "runtime", defaultPhase = LifecyclePhase.PACKAGE, threadSafe = true)
@SuppressWarnings("NullAway.Init") // Maven sets the fields.
public final class RuntimeMojo extends AbstractMojo {
    private static final int OLDEST_JDK = 25;

    /** The jar that Spring Boot's plugin has repackaged. */
    @Parameter(defaultValue = "${project.build.directory}/${project.build.finalName}.jar")
    private File jar;

    /**
     * Manifests of a few typical resources. The training run reconciles them on a local control plane, so your
     * reconcilers' calls to the outside are really made. By default it only starts the application.
     */
    @Parameter(property = "reckon.runtime.examples")
    private @Nullable File examples;

    @Parameter(defaultValue = "${project}", readonly = true, required = true)
    private MavenProject project;

    /** For Maven. */
    public RuntimeMojo() {}

    @Override
    public void execute() throws MojoExecutionException, MojoFailureException {
        Runtime.Version jdk = Runtime.version();
        if (jdk.feature() < OLDEST_JDK) {
            throw new MojoFailureException("The runtime needs JDK " + OLDEST_JDK + ", and Maven runs on "
                    + jdk.feature() + ". Set JAVA_HOME to a newer one.");
        }
        if (examples != null && !examples.isFile()) {
            throw new MojoFailureException(
                    "There is no file " + examples + ". Correct reckon.runtime.examples, or leave it unset.");
        }
        Path target = Path.of(project.getBuild().getDirectory());
        try {
            List<JsonObject> resources = examples == null ? List.of() : CrdFiles.objectsIn(examples.toPath());
            RuntimeFolder folder =
                    RuntimeFolder.unpack(jar.toPath(), target.resolve("runtime"), target.resolve("runtime.log"));
            new TrainingRun(folder, target.resolve("runtime.log"), getLog()::warn)
                    .run(Path.of(project.getBuild().getOutputDirectory()), resources);
            folder.verify(target.resolve("runtime.log"));
            getLog().info("Start the operator with " + folder.script());
        } catch (ManifestException e) {
            throw new MojoFailureException(e.getMessage());
        } catch (IOException e) {
            throw new MojoExecutionException("Cannot make the runtime: " + e, e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new MojoExecutionException("The training run was interrupted.", e);
        }
        String tag = jdk.version().stream().map(String::valueOf).collect(Collectors.joining("."))
                + jdk.build().map(build -> "_" + build).orElse("");
        project.getProperties().putIfAbsent("reckon.runtime.baseImage", "eclipse-temurin:" + tag + "-jdk");
    }
}
