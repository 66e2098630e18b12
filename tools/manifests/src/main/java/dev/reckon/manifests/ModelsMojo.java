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

/** Turns the CRDs of other people's kinds into classes, and compiles those with the module. It needs no cluster. */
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
            int count = ModelFiles.write(
                    crdDirectory.toPath(),
                    requireNonNullElse(packagePrefix, ""),
                    sources,
                    Path.of(project.getBuild().getOutputDirectory()));
            project.addCompileSourceRoot(sources.toString());
            getLog().info("Wrote " + count + " classes for the CRDs in " + crdDirectory);
        } catch (ManifestException e) {
            throw new MojoFailureException(e.getMessage());
        } catch (IOException e) {
            throw new MojoExecutionException("Cannot write the classes: " + e + ". Check crdDirectory.", e);
        }
    }
}
