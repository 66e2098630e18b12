package dev.reckon.sample.login;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.reckon.TerminalException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.BadSqlGrammarException;
import org.springframework.jdbc.core.simple.JdbcClient;

/** The SQL. A statement on roles takes no parameters, so the server itself quotes their names and passwords. */
record Postgres(JdbcClient jdbc, String administrator) {
    private static final int LONGEST_NAME = 63;

    /** Returns what tells this server's roles from others, by whichever address it is reached. */
    String prefix() {
        return jdbc.sql("SELECT system_identifier || '/' FROM pg_control_system()")
                .query(String.class)
                .single();
    }

    boolean has(String role) {
        return !oidOf(role).isEmpty();
    }

    /** Returns a text that changes if the role is dropped and made again, or is another. */
    String identityOf(String role) {
        return prefix() + oidOf(role);
    }

    void create(String role) {
        try {
            run(format("CREATE ROLE %I", role, ""));
        } catch (BadSqlGrammarException refused) {
            // Spring has this name for all of SQL's class 42, such as a reserved name or a missing privilege.
            throw new TerminalException("The role " + role + " cannot be created. "
                    + refused.getMostSpecificCause().getMessage());
        }
    }

    void setPassword(String role, String password) {
        run(format("ALTER ROLE %I LOGIN PASSWORD %L", role, password));
    }

    /** Returns the statements that take a role out of one group and into another. */
    List<String> membershipChanges(String role, @Nullable String before, @Nullable String wanted) {
        List<String> groups = jdbc.sql(
                        "SELECT g.rolname FROM pg_auth_members m JOIN pg_roles g ON g.oid = m.roleid JOIN pg_roles r ON r.oid = m.member WHERE r.rolname = ?")
                .param(role)
                .query((row, number) -> row.getString(1))
                .list();
        List<String> statements = new ArrayList<>();
        if (before != null && !before.equals(wanted) && groups.contains(before)) {
            statements.add(format("REVOKE %I FROM %I", before, role));
        }
        if (wanted != null && !wanted.isEmpty() && !groups.contains(wanted)) {
            statements.add(format("GRANT %I TO %I", checked(wanted), role));
        }
        return statements;
    }

    /** Drops the role that a claim names, and returns false if that is on another server. */
    boolean drop(String claim) {
        String prefix = prefix();
        if (claim.startsWith(prefix) && has(claim.substring(prefix.length()))) {
            run(format("DROP ROLE IF EXISTS %I", claim.substring(prefix.length()), ""));
        }
        return claim.startsWith(prefix);
    }

    void run(String statement) {
        jdbc.sql(statement).update();
    }

    private String oidOf(String role) {
        if (role.equals(administrator)) {
            throw new TerminalException("The role " + role + " is the one that the operator logs in as. Name another.");
        }
        return jdbc.sql("SELECT oid::text FROM pg_roles WHERE rolname = ?")
                .param(checked(role))
                .query(String.class)
                .optional()
                .orElse("");
    }

    private String format(String template, String first, String second) {
        return jdbc.sql("SELECT format(?, ?::text, ?::text)")
                .params(template, first, second)
                .query(String.class)
                .single();
    }

    /** The server would cut a longer name, and so take it for another role's. */
    private static String checked(String name) {
        if (name.getBytes(UTF_8).length > LONGEST_NAME || name.contains("\0")) {
            throw new TerminalException(
                    "A role's name has at most " + LONGEST_NAME + " bytes, and no zero byte. Choose another.");
        }
        return name;
    }
}
