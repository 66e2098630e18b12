package dev.reckon.internal.webhook;

import java.io.IOException;
import java.math.BigInteger;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.SecureRandom;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.Date;
import java.util.List;
import java.util.function.BiFunction;
import org.bouncycastle.asn1.x500.X500Name;
import org.bouncycastle.asn1.x509.BasicConstraints;
import org.bouncycastle.asn1.x509.ExtendedKeyUsage;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.asn1.x509.GeneralName;
import org.bouncycastle.asn1.x509.GeneralNames;
import org.bouncycastle.asn1.x509.KeyPurposeId;
import org.bouncycastle.asn1.x509.KeyUsage;
import org.bouncycastle.cert.X509CertificateHolder;
import org.bouncycastle.cert.X509v3CertificateBuilder;
import org.bouncycastle.cert.jcajce.JcaX509v3CertificateBuilder;
import org.bouncycastle.operator.ContentSigner;
import org.bouncycastle.operator.OperatorCreationException;
import org.bouncycastle.operator.jcajce.JcaContentSignerBuilder;
import org.bouncycastle.util.IPAddress;

/**
 * A new serving certificate, in PEM. Each has an authority of its own, whose key is thrown away, so there is nothing
 * that could sign another.
 */
public record Issued(String authority, String certificate, String key) {
    private static final SecureRandom RANDOM = new SecureRandom();
    // The API server's clock may be behind ours.
    static final Duration BACKDATED = Duration.ofHours(1);

    public static Issued forHosts(List<String> hosts, Instant now, Duration validity) {
        try {
            KeyPairGenerator generator = KeyPairGenerator.getInstance("EC");
            generator.initialize(256);
            KeyPair authorityKeys = generator.generateKeyPair();
            KeyPair keys = generator.generateKeyPair();
            X500Name issuer = new X500Name("CN=reckon-webhooks-" + Long.toHexString(RANDOM.nextLong()));
            ContentSigner signer = new JcaContentSignerBuilder("SHA256withECDSA").build(authorityKeys.getPrivate());
            BiFunction<X500Name, KeyPair, X509v3CertificateBuilder> builder =
                    (subject, pair) -> new JcaX509v3CertificateBuilder(
                            issuer,
                            new BigInteger(127, RANDOM),
                            Date.from(now.minus(BACKDATED)),
                            Date.from(now.plus(validity)),
                            subject,
                            pair.getPublic());
            byte[] authority = builder.apply(issuer, authorityKeys)
                    .addExtension(Extension.basicConstraints, true, new BasicConstraints(0))
                    .addExtension(Extension.keyUsage, true, new KeyUsage(KeyUsage.keyCertSign))
                    .build(signer)
                    .getEncoded();
            byte[] certificate = builder.apply(new X500Name("CN=reckon-webhooks"), keys)
                    .addExtension(
                            Extension.subjectAlternativeName,
                            false,
                            new GeneralNames(hosts.stream().map(Issued::name).toArray(GeneralName[]::new)))
                    .addExtension(
                            Extension.extendedKeyUsage, false, new ExtendedKeyUsage(KeyPurposeId.id_kp_serverAuth))
                    .build(signer)
                    .getEncoded();
            return new Issued(
                    pem("CERTIFICATE", authority),
                    pem("CERTIFICATE", certificate),
                    pem("PRIVATE KEY", keys.getPrivate().getEncoded()));
        } catch (GeneralSecurityException | IOException | OperatorCreationException e) {
            throw new IllegalStateException("Cannot make a certificate for " + hosts, e);
        }
    }

    static boolean isFor(X509Certificate certificate, String host) {
        try {
            GeneralNames names = GeneralNames.fromExtensions(
                    new X509CertificateHolder(certificate.getEncoded()).getExtensions(),
                    Extension.subjectAlternativeName);
            return names != null && List.of(names.getNames()).contains(name(host));
        } catch (GeneralSecurityException | IOException e) {
            return false;
        }
    }

    public static String pem(String type, byte[] content) {
        return "-----BEGIN " + type + "-----\n"
                + Base64.getMimeEncoder(64, new byte[] {'\n'}).encodeToString(content) + "\n-----END " + type
                + "-----\n";
    }

    @Override
    public String toString() {
        return "a certificate";
    }

    private static GeneralName name(String host) {
        return new GeneralName(IPAddress.isValid(host) ? GeneralName.iPAddress : GeneralName.dNSName, host);
    }
}
