package dev.reckon.sample.login;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.reckon.Ref;
import dev.reckon.TerminalException;
import io.kubernetes.client.openapi.models.V1Secret;
import javax.sql.DataSource;
import org.postgresql.ds.PGSimpleDataSource;
import org.springframework.context.annotation.Profile;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** Connects to the servers that Secrets name. */
@Component
@Profile("logins")
class Servers {
    Postgres of(V1Secret server) {
        String host = entry(server, "host");
        // The driver puts the host into a URL, where more could set any of its options.
        if (!host.matches("[\\w.-]+|\\[[\\p{XDigit}:]+]")
                || !entry(server, "port").matches("\\d{1,5}")) {
            throw new TerminalException("The Secret " + Ref.of(server)
                    + " has no valid host and port. Give it a name or an address, and a number.");
        }
        PGSimpleDataSource source = new PGSimpleDataSource();
        source.setServerNames(new String[] {host});
        source.setPortNumbers(new int[] {Integer.parseInt(entry(server, "port"))});
        source.setDatabaseName("postgres");
        source.setUser(entry(server, "user"));
        source.setPassword(entry(server, "password"));
        source.setConnectTimeout(10);
        source.setSocketTimeout(20);
        return new Postgres(clientOf(source), entry(server, "user"));
    }

    JdbcClient clientOf(DataSource source) {
        return JdbcClient.create(source);
    }

    private static String entry(V1Secret server, String key) {
        byte[] value = server.getData() == null ? null : server.getData().get(key);
        if (value == null) {
            throw new TerminalException("The Secret " + Ref.of(server) + " has no \"" + key + "\". Add that key.");
        }
        // A value that came from a file or from echo ends in a line break.
        return new String(value, UTF_8).replaceFirst("\\r?\\n$", "");
    }
}
