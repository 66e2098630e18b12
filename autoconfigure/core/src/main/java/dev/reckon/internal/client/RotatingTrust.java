package dev.reckon.internal.client;

import dev.reckon.internal.spec.InvalidSetupException;
import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;
import java.util.function.Supplier;
import javax.net.ssl.X509TrustManager;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** Trusts the authorities of a kubeconfig as they are at each handshake, since a cluster's CA file can be replaced. */
final class RotatingTrust implements X509TrustManager {
    private final Supplier<byte @Nullable []> source;
    private volatile X509TrustManager last;

    RotatingTrust(Supplier<byte @Nullable []> source) {
        this.source = source;
        this.last = TlsSockets.trusting(source.get(), false);
    }

    @Override
    public void checkServerTrusted(X509Certificate[] chain, String authType) throws CertificateException {
        try {
            last = TlsSockets.trusting(source.get(), false);
        } catch (IllegalArgumentException | InvalidSetupException halfWritten) {
            LoggerFactory.getLogger(RotatingTrust.class)
                    .debug("The last authorities still count: {}", halfWritten.getMessage());
        }
        last.checkServerTrusted(chain, authType);
    }

    @Override
    public void checkClientTrusted(X509Certificate[] chain, String authType) throws CertificateException {
        last.checkClientTrusted(chain, authType);
    }

    @Override
    public X509Certificate[] getAcceptedIssuers() {
        return last.getAcceptedIssuers();
    }
}
