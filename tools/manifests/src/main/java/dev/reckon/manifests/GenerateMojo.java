package dev.reckon.manifests;

import dev.reckon.internal.spec.InvalidSetupException;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.apache.maven.plugin.AbstractMojo;
import org.apache.maven.plugin.MojoExecutionException;
import org.apache.maven.plugin.MojoFailureException;
import org.apache.maven.plugins.annotations.LifecyclePhase;
import org.apache.maven.plugins.annotations.Mojo;
import org.apache.maven.plugins.annotations.Parameter;
import org.apache.maven.plugins.annotations.ResolutionScope;
import org.jspecify.annotations.Nullable;

/**
 * Writes CRDs for the module's custom resources, and RBAC, a Deployment and a Helm chart for its operators. It needs no
 * cluster.
 */
@Mojo(
        name = "generate",
        defaultPhase = LifecyclePhase.PROCESS_CLASSES,
        requiresDependencyResolution = ResolutionScope.COMPILE_PLUS_RUNTIME,
        threadSafe = true)
@SuppressWarnings("NullAway.Init") // Maven sets the fields.
public final class GenerateMojo extends AbstractMojo {
    /** Where the chart and the kustomize folders go. */
    @Parameter(property = "reckon.manifests.outputDirectory", defaultValue = "${project.build.directory}/manifests")
    private File outputDirectory;

    /** The name of the service account, its roles and their bindings. */
    @Parameter(property = "reckon.manifests.name", defaultValue = "${project.artifactId}")
    private String name;

    /** The namespace that the operator runs in. Defaults to the name. */
    @Parameter(property = "reckon.manifests.namespace")
    private @Nullable String namespace;

    /** The value of reckon.namespaces. If set, rbac-namespaced and webhooks-namespaced cover just these. */
    @Parameter(property = "reckon.manifests.watchedNamespaces")
    private List<String> watchedNamespaces = List.of();

    /** Whether the RBAC allows what reckon.webhooks.migrate-storage does. */
    @Parameter(property = "reckon.manifests.storageMigration", defaultValue = "false")
    private boolean storageMigration;

    /** The operator's image, without its tag, which is the project's version. Defaults to the name. */
    @Parameter(property = "reckon.manifests.image")
    private @Nullable String image;

    /** A folder with the CRDs of the last release. A change that breaks them fails the build. */
    @Parameter(property = "reckon.manifests.released")
    private @Nullable File released;

    /** The breaks that are meant, by the names that the failure gives, such as spec.size or Shelf:spec.size. */
    @Parameter(property = "reckon.manifests.acceptedBreaks")
    private List<String> acceptedBreaks = List.of();

    @Parameter(defaultValue = "${project.version}", readonly = true, required = true)
    private String version;

    /** Whether to write nothing. */
    @Parameter(property = "reckon.manifests.skip", defaultValue = "false")
    private boolean skip;

    @Parameter(defaultValue = "${project.build.outputDirectory}", readonly = true, required = true)
    private File classes;

    @Parameter(defaultValue = "${project.compileClasspathElements}", readonly = true, required = true)
    private List<String> classpath;

    /** For Maven. */
    public GenerateMojo() {}

    @Override
    public void execute() throws MojoExecutionException, MojoFailureException {
        if (skip) {
            return;
        }
        ManifestFiles.Options options = new ManifestFiles.Options(
                watchedNamespaces,
                storageMigration,
                released == null ? null : new ReleasedCrds(released.toPath(), acceptedBreaks));
        try {
            String summary = new Generation(name, namespace, image, version, options)
                    .run(
                            List.of(classes.toPath()),
                            classpath.stream().map(Path::of).toList(),
                            classes.toPath(),
                            outputDirectory.toPath(),
                            getLog()::warn);
            getLog().info(summary);
        } catch (ManifestException | InvalidSetupException e) {
            throw new MojoFailureException(e.getMessage());
        } catch (IOException e) {
            throw new MojoExecutionException("Cannot write the manifests: " + e + ". Check outputDirectory.", e);
        }
    }
}
