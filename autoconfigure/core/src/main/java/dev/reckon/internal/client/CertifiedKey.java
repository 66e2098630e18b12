package dev.reckon.internal.client;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.security.PrivateKey;
import java.security.cert.X509Certificate;
import java.util.List;
import org.springframework.boot.ssl.pem.PemContent;

/** A certificate with its chain, and its key. */
public record CertifiedKey(List<X509Certificate> chain, PrivateKey key) {
    /** Each text may hold other blocks too, such as the parameters that openssl writes before a key. */
    public static CertifiedKey read(String certificates, String key) throws IOException {
        try {
            return new CertifiedKey(
                    PemContent.of(certificates).getCertificates(),
                    requireNonNull(PemContent.of(key).getPrivateKey()));
        } catch (RuntimeException e) {
            throw new IOException(
                    "a client certificate and its key must come together, in PEM form and not encrypted", e);
        }
    }

    @Override
    public String toString() {
        return "a certificate of " + chain.get(0).getSubjectX500Principal();
    }
}
