package dev.reckon.testkit;

import java.io.IOException;
import java.io.StringWriter;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.KeyStore;
import java.security.SecureRandom;
import java.security.cert.Certificate;
import java.security.cert.X509Certificate;
import java.security.spec.ECGenParameterSpec;
import java.time.Duration;
import java.time.Instant;
import java.util.Date;
import java.util.HexFormat;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import org.bouncycastle.asn1.x500.X500Name;
import org.bouncycastle.asn1.x509.BasicConstraints;
import org.bouncycastle.asn1.x509.ExtendedKeyUsage;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.asn1.x509.GeneralName;
import org.bouncycastle.asn1.x509.GeneralNames;
import org.bouncycastle.asn1.x509.KeyPurposeId;
import org.bouncycastle.asn1.x509.KeyUsage;
import org.bouncycastle.cert.X509v3CertificateBuilder;
import org.bouncycastle.cert.jcajce.JcaX509CertificateConverter;
import org.bouncycastle.cert.jcajce.JcaX509v3CertificateBuilder;
import org.bouncycastle.operator.OperatorCreationException;
import org.bouncycastle.operator.jcajce.JcaContentSignerBuilder;
import org.bouncycastle.util.io.pem.PemObject;
import org.bouncycastle.util.io.pem.PemWriter;

/** A control plane's certificate authority, keys and admin token, written to its folder. */
final class Credentials {
    private static final SecureRandom RANDOM = new SecureRandom();
    private static final X500Name ISSUER = new X500Name("CN=reckon-testkit");

    // Every watch is a new connection, and Java checks an RSA signature many times faster than an elliptic one. The key
    // is slow to make, so all control planes of a JVM share it.
    private static final KeyPair SERVER_KEYS = rsaKeys();

    private final Path folder;
    private final KeyPair authorityKeys;
    private final String token = randomHex(24);
    private final SSLContext serverTls = SSLContext.getInstance("TLS");
    private final SSLContext clientTls = SSLContext.getInstance("TLS");

    Credentials(Path folder) throws IOException, GeneralSecurityException {
        this.folder = folder;
        authorityKeys = ellipticKeys();
        X509Certificate authority = sign(
                "ca",
                certificate(ISSUER, authorityKeys)
                        .addExtension(Extension.basicConstraints, true, new BasicConstraints(true))
                        .addExtension(Extension.keyUsage, true, new KeyUsage(KeyUsage.keyCertSign)));
        KeyPair serverKeys = SERVER_KEYS;
        GeneralName[] names = {
            new GeneralName(GeneralName.iPAddress, Ports.HOST), new GeneralName(GeneralName.dNSName, "localhost")
        };
        X509Certificate server = sign(
                "server",
                certificate(new X500Name("CN=kube-apiserver"), serverKeys)
                        .addExtension(Extension.subjectAlternativeName, false, new GeneralNames(names))
                        .addExtension(
                                Extension.extendedKeyUsage,
                                false,
                                new ExtendedKeyUsage(KeyPurposeId.id_kp_serverAuth)));
        pem("server.key", "PRIVATE KEY", serverKeys.getPrivate().getEncoded());
        KeyPair signingKeys = ellipticKeys();
        pem("service-accounts.key", "PRIVATE KEY", signingKeys.getPrivate().getEncoded());
        pem("service-accounts.pub", "PUBLIC KEY", signingKeys.getPublic().getEncoded());
        Files.writeString(folder.resolve("tokens.csv"), token + ",admin,admin,system:masters\n");
        initialiseTls(authority, server, serverKeys);
    }

    static String randomHex(int bytes) {
        byte[] random = new byte[bytes];
        RANDOM.nextBytes(random);
        return HexFormat.of().formatHex(random);
    }

    String token() {
        return token;
    }

    SSLContext serverTls() {
        return serverTls;
    }

    SSLContext clientTls() {
        return clientTls;
    }

    /** Writes admin.crt and admin.key. RSA, as kubeadm issues and every client reads; it is slow, so on demand. */
    synchronized void issueAdminCertificate() {
        if (Files.exists(folder.resolve("admin.key"))) {
            return;
        }
        try {
            KeyPair keys = rsaKeys();
            sign(
                    "admin",
                    certificate(new X500Name("O=system:masters,CN=admin-by-certificate"), keys)
                            .addExtension(
                                    Extension.extendedKeyUsage,
                                    false,
                                    new ExtendedKeyUsage(KeyPurposeId.id_kp_clientAuth)));
            pem("admin.key", "PRIVATE KEY", keys.getPrivate().getEncoded());
        } catch (IOException | GeneralSecurityException e) {
            throw new IllegalStateException("Cannot issue a client certificate in " + folder, e);
        }
    }

    private static KeyPair rsaKeys() {
        try {
            KeyPairGenerator generator = KeyPairGenerator.getInstance("RSA");
            generator.initialize(2048);
            return generator.generateKeyPair();
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("This JVM cannot generate keys: " + e, e);
        }
    }

    private static KeyPair ellipticKeys() throws GeneralSecurityException {
        KeyPairGenerator generator = KeyPairGenerator.getInstance("EC");
        generator.initialize(new ECGenParameterSpec("secp256r1"));
        return generator.generateKeyPair();
    }

    private static X509v3CertificateBuilder certificate(X500Name subject, KeyPair keys) {
        Instant now = Instant.now();
        return new JcaX509v3CertificateBuilder(
                ISSUER,
                new BigInteger(63, RANDOM).add(BigInteger.ONE),
                Date.from(now.minus(Duration.ofHours(1))),
                Date.from(now.plus(Duration.ofDays(365))),
                subject,
                keys.getPublic());
    }

    private X509Certificate sign(String name, X509v3CertificateBuilder builder)
            throws IOException, GeneralSecurityException {
        try {
            var signer = new JcaContentSignerBuilder("SHA256withECDSA").build(authorityKeys.getPrivate());
            X509Certificate certificate = new JcaX509CertificateConverter().getCertificate(builder.build(signer));
            pem(name + ".crt", "CERTIFICATE", certificate.getEncoded());
            return certificate;
        } catch (OperatorCreationException e) {
            throw new GeneralSecurityException(e);
        }
    }

    private void pem(String file, String type, byte[] content) throws IOException {
        StringWriter text = new StringWriter();
        try (PemWriter writer = new PemWriter(text)) {
            writer.writeObject(new PemObject(type, content));
        }
        Files.writeString(folder.resolve(file), text.toString());
    }

    private void initialiseTls(Certificate authority, Certificate server, KeyPair serverKeys)
            throws IOException, GeneralSecurityException {
        // JKS, because PKCS12 spends thousands of hash rounds on a store that never leaves memory.
        KeyStore store = KeyStore.getInstance("JKS");
        store.load(null, null);
        store.setCertificateEntry("authority", authority);
        store.setKeyEntry("server", serverKeys.getPrivate(), new char[0], new Certificate[] {server, authority});
        TrustManagerFactory trust = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
        trust.init(store);
        KeyManagerFactory keys = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
        keys.init(store, new char[0]);
        serverTls.init(keys.getKeyManagers(), trust.getTrustManagers(), null);
        clientTls.init(null, trust.getTrustManagers(), null);
    }
}
