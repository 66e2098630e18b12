package dev.reckon.internal.client;

import java.io.IOException;
import java.io.StringReader;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.PrivateKey;
import java.security.cert.X509Certificate;
import java.security.spec.PKCS8EncodedKeySpec;
import java.util.ArrayList;
import java.util.List;
import org.bouncycastle.asn1.pkcs.PrivateKeyInfo;
import org.bouncycastle.cert.X509CertificateHolder;
import org.bouncycastle.cert.jcajce.JcaX509CertificateConverter;
import org.bouncycastle.openssl.PEMKeyPair;
import org.bouncycastle.openssl.PEMParser;

/** A certificate with its chain, and its key. */
public record CertifiedKey(List<X509Certificate> chain, PrivateKey key) {
    /** Each text may hold other blocks too, such as the parameters that openssl writes before a key. */
    public static CertifiedKey read(String certificates, String key) throws IOException {
        try {
            List<X509Certificate> chain = new ArrayList<>();
            for (Object block : blocks(certificates)) {
                if (block instanceof X509CertificateHolder certificate) {
                    chain.add(new JcaX509CertificateConverter().getCertificate(certificate));
                }
            }
            for (Object block : chain.isEmpty() ? List.of() : blocks(key)) {
                if ((block instanceof PEMKeyPair pair ? pair.getPrivateKeyInfo() : block)
                        instanceof PrivateKeyInfo found) {
                    return new CertifiedKey(
                            chain,
                            KeyFactory.getInstance(chain.get(0).getPublicKey().getAlgorithm())
                                    .generatePrivate(new PKCS8EncodedKeySpec(found.getEncoded())));
                }
            }
        } catch (GeneralSecurityException | IOException | RuntimeException e) {
            throw new IOException(
                    "the client certificate or its key cannot be read ("
                            + e.getClass().getSimpleName() + "); each must be in PEM form",
                    e);
        }
        throw new IOException("a client certificate and its key must come together, in PEM form and not encrypted");
    }

    private static List<Object> blocks(String pem) throws IOException {
        List<Object> blocks = new ArrayList<>();
        try (PEMParser parser = new PEMParser(new StringReader(pem))) {
            for (Object block = parser.readObject(); block != null; block = parser.readObject()) {
                blocks.add(block);
            }
        }
        return blocks;
    }

    @Override
    public String toString() {
        return "a certificate of " + chain.get(0).getSubjectX500Principal();
    }
}
