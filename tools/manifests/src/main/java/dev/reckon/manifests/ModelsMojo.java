package dev.reckon.manifests;

import static java.util.Objects.requireNonNullElse;

import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import org.apache.maven.plugin.AbstractMojo;
import org.apache.maven.plugin.MojoExecutionException;
import org.apache.maven.plugin.MojoFailureException;
import org.apache.maven.plugins.annotations.LifecyclePhase;
import org.apache.maven.plugins.annotations.Mojo;
import org.apache.maven.plugins.annotations.Parameter;
import org.apache.maven.project.MavenProject;
import org.jspecify.annotations.Nullable;

/**
 * Turns the CRDs of other people's kinds into classes, and compiles those with the module. It needs no cluster.
 *
 * <ul>
 *   <li>An object with properties becomes a nested record, with the descriptions as its Javadoc.
 *   <li>A name that Java does not allow is changed: {@code max-size} becomes {@code maxSize}, and {@code class} becomes
 *       {@code class_}. Of two that collide, one gets a number.
 *   <li>An enum becomes a {@code String}, so that a value from a later release of the CRD does no harm. The Javadoc
 *       lists the known ones.
 *   <li>A time or bytes become a {@code String}, so that they are written back exactly as they were.
 *   <li>An integer becomes an {@code Integer} or a {@code Long}, and a number a {@code BigDecimal}. A field that is
 *       left out, or is an explicit null, is null.
 *   <li>An integer or a string becomes an {@code Object}, which is a {@code Long} or a {@code String}.
 *   <li>An object that keeps unknown fields becomes a map. If the whole kind is like that, its class extends
 *       {@code Untyped}.
 * </ul>
 */
@Mojo(name = "models", defaultPhase = LifecyclePhase.GENERATE_SOURCES, threadSafe = true)
@SuppressWarnings("NullAway.Init") // Maven sets the fields.
public final class ModelsMojo extends AbstractMojo {
    /** The folder with the CRDs, as YAML or JSON. Other objects in those files are passed over. */
    @Parameter(property = "reckon.models.crdDirectory", defaultValue = "${project.basedir}/src/main/crds")
    private File crdDirectory;

    /** What comes before each class's package, which is its group in reverse and then its version. */
    @Parameter(property = "reckon.models.packagePrefix")
    private @Nullable String packagePrefix;

    @Parameter(defaultValue = "${project}", readonly = true, required = true)
    private MavenProject project;

    /** For Maven. */
    public ModelsMojo() {}

    @Override
    public void execute() throws MojoExecutionException, MojoFailureException {
        Path sources = Path.of(project.getBuild().getDirectory(), "generated-sources", "reckon");
        try {
            String summary = ModelFiles.write(
                    crdDirectory.toPath(),
                    requireNonNullElse(packagePrefix, ""),
                    sources,
                    Path.of(project.getBuild().getOutputDirectory()),
                    getLog()::warn);
            project.addCompileSourceRoot(sources.toString());
            getLog().info(summary);
        } catch (ManifestException e) {
            throw new MojoFailureException(e.getMessage());
        } catch (IOException e) {
            throw new MojoExecutionException("Cannot write the classes: " + e + ". Check crdDirectory.", e);
        }
    }
}
