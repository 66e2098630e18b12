package dev.reckon.dashboard;

import static org.springframework.security.config.Customizer.withDefaults;

import org.springframework.context.annotation.Bean;
import org.springframework.http.HttpMethod;
import org.springframework.security.config.annotation.web.builders.HttpSecurity;
import org.springframework.security.core.userdetails.User;
import org.springframework.security.core.userdetails.UserDetailsService;
import org.springframework.security.provisioning.InMemoryUserDetailsManager;
import org.springframework.security.web.SecurityFilterChain;

/** The set-up that the manual shows. */
class SecuredDashboard {
    @Bean
    SecurityFilterChain security(HttpSecurity http) throws Exception {
        http.authorizeHttpRequests(requests -> {
            requests.requestMatchers(HttpMethod.POST, "/reckon/**").hasRole("OPERATOR");
            requests.requestMatchers("/reckon/**").hasAnyRole("VIEWER", "OPERATOR");
            requests.requestMatchers("/actuator/health/**", "/actuator/prometheus")
                    .permitAll();
            requests.anyRequest().authenticated();
        });
        return http.httpBasic(withDefaults()).build();
    }

    @Bean
    UserDetailsService users() {
        return new InMemoryUserDetailsManager(
                User.withUsername("vera").password("{noop}pw").roles("VIEWER").build(),
                User.withUsername("otto").password("{noop}pw").roles("OPERATOR").build(),
                User.withUsername("gus").password("{noop}pw").roles("GUEST").build());
    }
}
