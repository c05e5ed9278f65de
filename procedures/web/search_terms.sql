CREATE OR REPLACE FUNCTION patternmart.search_terms(p_host text, p_referrer text) RETURNS text
LANGUAGE sql STABLE AS $$
    -- Google's /url?q= is a redirect, and holds the whole address of the page that it led to.
    SELECT CASE WHEN strpos(p_referrer, '?') > 0 AND p_referrer !~ '[?&]q=https?(:|%3[Aa])'
    THEN patternmart.query_parameter(
        split_part(split_part(p_referrer, '#', 1), '?', 2),
        CASE
            WHEN p_host ~ '(^|\.)(google|bing|duckduckgo|ecosia|qwant|ask|brave|aol|kagi)\.' THEN 'q'
            WHEN p_host ~ '(^|\.)yahoo\.' THEN 'p'
            WHEN p_host ~ '(^|\.)yandex\.' THEN 'text'
            WHEN p_host ~ '(^|\.)baidu\.' THEN 'wd'
            WHEN p_host ~ '(^|\.)(naver|startpage)\.' THEN 'query'
        END,
        'utf8') END
$$;

COMMENT ON FUNCTION patternmart.search_terms IS
    'What was searched for, if a referrer is a search engine''s page that tells.';
