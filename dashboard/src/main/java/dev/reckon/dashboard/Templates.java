package dev.reckon.dashboard;

import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.springframework.expression.EvaluationContext;
import org.springframework.expression.Expression;
import org.springframework.expression.PropertyAccessor;
import org.springframework.expression.TypedValue;
import org.springframework.expression.spel.standard.SpelExpressionParser;
import org.springframework.expression.spel.support.StandardEvaluationContext;
import org.thymeleaf.TemplateEngine;
import org.thymeleaf.context.Context;
import org.thymeleaf.context.IContext;
import org.thymeleaf.standard.StandardDialect;
import org.thymeleaf.templateresolver.ClassLoaderTemplateResolver;

/**
 * A Thymeleaf engine that is no bean, so that the application never meets it. Its expressions are SpEL: the default,
 * OGNL, is excluded by Thymeleaf's Spring integration, and no one version of it fits every release of Thymeleaf.
 */
final class Templates {
    private final TemplateEngine engine = new TemplateEngine();

    Templates() {
        ClassLoaderTemplateResolver files = new ClassLoaderTemplateResolver(Templates.class.getClassLoader());
        files.setPrefix("dev/reckon/dashboard/templates/");
        files.setSuffix(".html");
        files.setCharacterEncoding("UTF-8");
        engine.setTemplateResolver(files);

        SpelExpressionParser parser = new SpelExpressionParser();
        Map<String, Expression> parsed = new ConcurrentHashMap<>();
        StandardEvaluationContext spel = new StandardEvaluationContext();
        spel.addPropertyAccessor(new Variables());
        StandardDialect dialect = new StandardDialect();
        dialect.setVariableExpressionEvaluator((variables, expression, mode) -> parsed.computeIfAbsent(
                        expression.getExpression(), parser::parseExpression)
                .getValue(spel, variables));
        engine.setDialect(dialect);
    }

    String render(String template, Map<String, Object> model) {
        return engine.process(template, new Context(Locale.ROOT, model));
    }

    /** Lets an expression name a template's variables. */
    private static final class Variables implements PropertyAccessor {
        @Override
        public Class<?>[] getSpecificTargetClasses() {
            return new Class<?>[] {IContext.class};
        }

        @Override
        public boolean canRead(EvaluationContext context, @Nullable Object target, String name) {
            return true;
        }

        @Override
        public TypedValue read(EvaluationContext context, @Nullable Object target, String name) {
            return target instanceof IContext variables ? new TypedValue(variables.getVariable(name)) : TypedValue.NULL;
        }

        @Override
        public boolean canWrite(EvaluationContext context, @Nullable Object target, String name) {
            return false;
        }

        @Override
        public void write(EvaluationContext context, @Nullable Object target, String name, @Nullable Object value) {
            throw new UnsupportedOperationException("Templates only read.");
        }
    }
}
