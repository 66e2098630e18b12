package dev.reckon.autoconfigure;

import dev.reckon.internal.client.Locator;
import dev.reckon.internal.spec.InvalidSetupException;
import io.kubernetes.client.openapi.ApiClient;
import okhttp3.HttpUrl;
import org.springframework.beans.factory.ListableBeanFactory;

/**
 * Chooses the {@link ApiClient} bean that the reconcilers use. One that is meant for another cluster must not be it.
 */
final class ClientBeans {
    private static final String RECKONS = "reckonApiClient";

    private ClientBeans() {}

    static ApiClient choose(ListableBeanFactory beans, Locator locator) {
        if (beans.containsBean(RECKONS)) {
            return beans.getBean(RECKONS, ApiClient.class);
        }
        ApiClient own = beans.getBean(ApiClient.class);
        HttpUrl configured = locator.configuredServer();
        if (configured != null && !configured.equals(HttpUrl.parse(own.getBasePath()))) {
            throw new InvalidSetupException(
                    "An ApiClient bean leads to " + own.getBasePath() + ", and " + locator.source() + " leads to "
                            + configured + ". Reckon cannot tell in which cluster the reconcilers are to run.",
                    "To run them where the bean leads, name it " + RECKONS
                            + ". To keep it for your own requests, declare it with @Bean(defaultCandidate = false), and inject it with @Qualifier.");
        }
        return own;
    }
}
