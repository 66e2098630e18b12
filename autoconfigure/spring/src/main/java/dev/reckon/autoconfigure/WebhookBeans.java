package dev.reckon.autoconfigure;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.reckon.internal.client.CertifiedKey;
import dev.reckon.internal.model.Names;
import dev.reckon.internal.spec.PropertyChecks;
import dev.reckon.internal.webhook.Issued;
import dev.reckon.internal.webhook.Serving;
import dev.reckon.internal.webhook.WebhookSettings;
import dev.reckon.internal.webhook.WebhookSpec;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.PrivateKey;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.boot.ssl.SslBundle;
import org.springframework.boot.ssl.SslBundles;
import org.springframework.core.io.ClassPathResource;
import org.springframework.util.ClassUtils;

/** Finds the hooks among the bean definitions, without creating any, and what they are served with. */
final class WebhookBeans {
    private WebhookBeans() {}

    /** Returns each declaration with the name of its bean. */
    static Map<WebhookSpec, String> in(ListableBeanFactory beans) {
        Map<WebhookSpec, String> hooks = new LinkedHashMap<>();
        for (WebhookSpec.Role role : WebhookSpec.Role.values()) {
            for (String name : beans.getBeanNamesForType(role.api(), true, false)) {
                WebhookSpec.of(ClassUtils.getUserClass(OperatorBeans.declaredType(beans, name)))
                        .forEach(hook -> hooks.put(hook, name));
            }
        }
        WebhookSpec.checkTogether(hooks.keySet());
        return hooks;
    }

    /** Returns null if there is nothing to serve. */
    static @Nullable WebhookSettings settings(
            ReckonProperties.Webhooks given,
            ListableBeanFactory beans,
            String application,
            Supplier<String> namespace) {
        List<WebhookSpec> hooks = given.enabled() ? List.copyOf(in(beans).keySet()) : List.of();
        if (hooks.isEmpty()) {
            return null;
        }
        String name = given.name().isEmpty() ? defaultName(application) : given.name();
        URI url = given.url();
        PropertyChecks.check(
                Names.DNS_LABEL.matcher(name).matches(),
                "webhooks.name",
                "is \"" + name + "\"",
                "Set it to at most 63 lower-case letters, digits and dashes.");
        PropertyChecks.check(
                given.port() >= 0 && given.port() <= 65_535,
                "webhooks.port",
                "is no port",
                "Set it between 0 and 65535.");
        PropertyChecks.check(
                url == null || ("https".equals(url.getScheme()) && url.getHost() != null && url.getQuery() == null),
                "webhooks.url",
                "is no https address",
                "Write it as in https://127.0.0.1:9443.");
        PropertyChecks.check(
                given.rotationOverlap().toMillis() > 0
                        && given.certificateValidity()
                                        .compareTo(given.rotationOverlap().multipliedBy(6))
                                >= 0,
                "webhooks.certificate-validity",
                "leaves no time for a rotation",
                "Make it at least six times rotation-overlap.");
        WebhookSettings.Certificate source =
                given.sslBundle().isEmpty() ? given.certificate() : WebhookSettings.Certificate.SSL_BUNDLE;
        PropertyChecks.check(
                source != WebhookSettings.Certificate.SSL_BUNDLE
                        || !given.sslBundle().isEmpty(),
                "webhooks.ssl-bundle",
                "is not set",
                "Name the bundle.");
        return new WebhookSettings(
                hooks,
                name,
                namespace.get(),
                given.port(),
                url,
                given.address(),
                source,
                given.certificateValidity(),
                given.rotationOverlap(),
                requireNonNullElse(given.shutdownDelay(), Duration.ofSeconds(url == null ? 5 : 0)),
                given.migrateStorage());
    }

    /**
     * Reads a bundle anew, so that Spring's reloading takes effect. The API server is given its trust store, if it has
     * one.
     */
    static Serving fromBundle(ListableBeanFactory beans, String name) {
        SslBundle bundle = beans.getBean(SslBundles.class).getBundle(name);
        KeyStore keys = bundle.getStores().getKeyStore();
        KeyStore trust = bundle.getStores().getTrustStore();
        char[] password = requireNonNullElse(
                        bundle.getKey().getPassword(),
                        requireNonNullElse(bundle.getStores().getKeyStorePassword(), ""))
                .toCharArray();
        try {
            StringBuilder authorities = new StringBuilder();
            for (String alias : trust == null ? List.<String>of() : Collections.list(trust.aliases())) {
                authorities.append(Issued.pem(
                        "CERTIFICATE",
                        requireNonNull(trust).getCertificate(alias).getEncoded()));
            }
            for (String alias : keys == null ? List.<String>of() : Collections.list(keys.aliases())) {
                if (requireNonNull(keys).isKeyEntry(alias)
                        && alias.equals(requireNonNullElse(bundle.getKey().getAlias(), alias))) {
                    return new Serving(
                            new CertifiedKey(
                                    Stream.of(keys.getCertificateChain(alias))
                                            .map(X509Certificate.class::cast)
                                            .toList(),
                                    (PrivateKey) keys.getKey(alias, password)),
                            authorities.toString());
                }
            }
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("The SSL bundle " + name + " cannot be read. Check its passwords.", e);
        }
        throw new IllegalStateException(
                "The SSL bundle " + name + " has no key. Give it a certificate and a private key.");
    }

    private static String defaultName(String application) {
        ClassPathResource generated = new ClassPathResource(WebhookSettings.NAME_FILE);
        try {
            return generated.exists()
                    ? generated.getContentAsString(UTF_8).lines().reduce("", (first, last) -> last)
                    : WebhookSettings.objectName(("reckon-" + application.toLowerCase(Locale.ROOT))
                            .replaceAll("[^a-z0-9]+", "-")
                            .replaceAll("-$", ""));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
