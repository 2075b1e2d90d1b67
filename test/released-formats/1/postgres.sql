SET statement_timeout = 0;
SET lock_timeout = 0;
SET idle_in_transaction_session_timeout = 0;
SET client_encoding = 'UTF8';
SET standard_conforming_strings = on;
SELECT pg_catalog.set_config('search_path', '', false);
SET check_function_bodies = false;
SET xmloption = content;
SET client_min_messages = warning;
SET row_security = off;

CREATE SCHEMA plan_ledger;


CREATE FUNCTION plan_ledger.append_group(streams text[], expected_versions bigint[], record_counts integer[], ids text[], types text[], bodies text[], is_resent boolean) RETURNS text[]
    LANGUAGE plpgsql
    SET lock_timeout TO '3s'
    AS $$
    DECLARE
      head bigint;
      stream_version bigint;
      records_before integer := 0;
      verdicts text[] := '{}';
    BEGIN
      IF current_setting('synchronous_commit') <> 'remote_apply' THEN
        PERFORM set_config('synchronous_commit', 'on', true);
      END IF;
      SELECT position INTO STRICT head FROM "plan_ledger".feed_head FOR UPDATE;

      FOR a IN 1 .. cardinality(streams) LOOP
        SELECT sequence INTO stream_version FROM "plan_ledger".events
        WHERE stream = streams[a] ORDER BY sequence DESC LIMIT 1;

        verdicts[a] := 'conflict';
        IF coalesce(stream_version, 0) = expected_versions[a] THEN
          FOR r IN 1 .. record_counts[a] LOOP
            head := head + 1;
            INSERT INTO "plan_ledger".events VALUES (
              head, streams[a], expected_versions[a] + r,
              ids[records_before + r], types[records_before + r], bodies[records_before + r]
            );
          END LOOP;
          verdicts[a] := 'appended';
        ELSIF is_resent THEN
          PERFORM FROM "plan_ledger".events
          WHERE stream = streams[a] AND sequence = expected_versions[a] + 1 AND id = ids[records_before + 1];
          IF FOUND THEN verdicts[a] := 'appended'; END IF;
        END IF;
        records_before := records_before + record_counts[a];
      END LOOP;

      UPDATE "plan_ledger".feed_head SET position = head;
      RETURN verdicts;
    END $$;


SET default_tablespace = '';

SET default_table_access_method = heap;

CREATE TABLE plan_ledger.deliveries (
    wake_id text NOT NULL,
    wake text,
    attempts integer,
    due_ms double precision,
    claim text
);


CREATE TABLE plan_ledger.events (
    "position" bigint NOT NULL,
    stream text NOT NULL COLLATE pg_catalog."C",
    sequence bigint NOT NULL,
    id text NOT NULL,
    type text NOT NULL,
    body text NOT NULL
);


CREATE TABLE plan_ledger.feed_head (
    "position" bigint NOT NULL
);


CREATE TABLE plan_ledger.item_plans (
    item_id text NOT NULL,
    plan_id text
);


CREATE TABLE plan_ledger.plan_ledger_format (
    format integer NOT NULL
);


CREATE TABLE plan_ledger.plan_scopes (
    scope text NOT NULL,
    plan_id text NOT NULL
);


CREATE TABLE plan_ledger.plan_texts (
    plan_id text NOT NULL,
    search_text text,
    summary text
);


CREATE TABLE plan_ledger.plans (
    plan_id text NOT NULL,
    status text,
    conversation_id text,
    parent_plan_id text,
    created_by text,
    wait_reason text,
    updated_ms double precision,
    waiting_since_ms double precision,
    took_seconds double precision,
    reply_from_ms double precision,
    overdue_from_ms double precision,
    stale_from_ms double precision,
    blocked_from_ms double precision,
    attempts_from_ms double precision,
    any_from_ms double precision,
    successful double precision,
    partial double precision,
    unsuccessful double precision,
    unstated double precision,
    took_10 double precision,
    took_60 double precision,
    took_600 double precision,
    took_3600 double precision,
    took_21600 double precision,
    took_86400 double precision,
    took_longer double precision
);


CREATE TABLE plan_ledger.projection_cursors (
    name text NOT NULL,
    version integer,
    cursor text
);


CREATE TABLE plan_ledger.waits (
    plan_id text,
    stream text,
    due_ms double precision
);


INSERT INTO plan_ledger.deliveries VALUES ('ed0133f6-a75e-4e2f-964c-a1490ebb0e56', '{"id":"ed0133f6-a75e-4e2f-964c-a1490ebb0e56","planId":"f21d1546-0c24-568e-99a8-62b6b30c1df7","conversationId":"cea8b63d-a81a-5ade-a1bc-c95a6ac805ff","itemId":"119e304f-85f9-46af-9dfa-07913a406c63","reason":"observation","at":"2026-12-25T20:40:31.159Z","message":"\"deployment\" \"eu-1\" ended with the status \"LIVE\". The plan has not changed: update item 1 \"Wait\" (itemId 119e304f-85f9-46af-9dfa-07913a406c63) yourself.","observation":{"externalKind":"deployment","externalId":"eu-1","status":"LIVE","terminal":true,"observationId":"clé-20","at":"2026-12-25T20:40:31.110Z"}}', 1, 1798231251929, '201c8dc6-070f-4989-a048-19d1ed729cd1');
INSERT INTO plan_ledger.deliveries VALUES ('c39d6d98-7c8e-4e68-874f-03fc3dfbecaa', '{"id":"c39d6d98-7c8e-4e68-874f-03fc3dfbecaa","planId":"73a7283e-44d4-59f0-b51e-f7c1140d528b","conversationId":"2505fab5-12c5-5a1b-8746-05eae3533b11","itemId":"e31e4b27-13f0-44f5-9a89-8b755395c2bd","reason":"user_reply","at":"2026-12-25T20:40:31.128Z","message":"A person has answered, in observation.data.text. The plan has not changed: update item 1 \"Wait\" (itemId e31e4b27-13f0-44f5-9a89-8b755395c2bd) yourself.","observation":{"externalKind":"user_reply","externalId":"e31e4b27-13f0-44f5-9a89-8b755395c2bd","status":"answered","terminal":true,"data":{"text":"Ja, bitte 👍"},"at":"2026-12-25T20:40:31.128Z"}}', 1, 1798231251929, '201c8dc6-070f-4989-a048-19d1ed729cd1');
INSERT INTO plan_ledger.deliveries VALUES ('d2f3befc-4031-4bda-86c5-9f2ecee98976', '{"id":"d2f3befc-4031-4bda-86c5-9f2ecee98976","planId":"7777870a-1edf-5365-9ee2-9143511bf7b0","conversationId":"80a68235-9398-5829-9d25-0e2bdfe66a80","itemId":"05d8ac61-05f7-4c97-be97-5710e0b201fa","reason":"deadline","at":"2026-12-25T20:40:31.163Z","message":"The time 2000-01-01T00:00:00Z has come. The plan has not changed: update item 1 \"Wait\" (itemId 05d8ac61-05f7-4c97-be97-5710e0b201fa) yourself."}', 1, 1798231251929, '201c8dc6-070f-4989-a048-19d1ed729cd1');
INSERT INTO plan_ledger.deliveries VALUES ('e9077bff-e505-476b-b00d-97ba40ce6dcf', '{"id":"e9077bff-e505-476b-b00d-97ba40ce6dcf","planId":"42d9dfa1-87f5-5d39-ba89-05456af42c7f","conversationId":"cea8b63d-a81a-5ade-a1bc-c95a6ac805ff","itemId":"592ed6ab-94dc-4821-a08a-8ae69c3e4cb5","reason":"observation","at":"2026-12-25T20:40:30.478Z","message":"\"ci_run\" \"4812\" ended with the status \"FAILED\". The plan has not changed: update item 1 \"Run the checks\" (itemId 592ed6ab-94dc-4821-a08a-8ae69c3e4cb5) yourself.","observation":{"externalKind":"ci_run","externalId":4812,"status":"FAILED","terminal":true,"data":{"numbers":[0.1,-1.5e-7,1e+21,9007199254740991],"text":"Größe 検証 مرحبا é 🚀 \"quoted\" \\ \t  ","keys":{"9":{},"10":[],"～":1,"😀":2,"é":3,"a":null,"Z":true}},"observationId":"clé-5","at":"2026-12-25T20:40:30.463Z"}}', 1, 1798231251929, '201c8dc6-070f-4989-a048-19d1ed729cd1');
INSERT INTO plan_ledger.deliveries VALUES ('dfe5a133-952b-4e26-bd55-d0d11c850111', '{"id":"dfe5a133-952b-4e26-bd55-d0d11c850111","planId":"42d9dfa1-87f5-5d39-ba89-05456af42c7f","conversationId":"cea8b63d-a81a-5ade-a1bc-c95a6ac805ff","itemId":"d3e8eea1-0353-481d-b48a-975c6fb001b4","reason":"observation","at":"2026-12-25T20:40:31.068Z","message":"\"plan\" \"902c955a-e910-5fa1-8e6f-e1899f2dbb4f\" ended with the status \"cancelled\". The plan has not changed: update item 3 \"Review\" (itemId d3e8eea1-0353-481d-b48a-975c6fb001b4) yourself.","observation":{"externalKind":"plan","externalId":"902c955a-e910-5fa1-8e6f-e1899f2dbb4f","status":"cancelled","terminal":true,"data":{"title":"Review the menu","summary":"Out of time","unresolvedAttemptIds":["c1bd0953-9220-4ba3-82c9-36cdafe091b5"],"unresolvedAttempts":[{"id":"c1bd0953-9220-4ba3-82c9-36cdafe091b5","label":"Read it","outcome":{"status":"partial","summary":"Drinks only"}}]},"at":"2026-12-25T20:40:31.060Z"}}', 1, 1798231251929, '201c8dc6-070f-4989-a048-19d1ed729cd1');


INSERT INTO plan_ledger.events VALUES (1, 'tokens', 1, '5ef01d68-6a83-4709-a8d0-5a0253061bc1', 'TokenCreated', '{"v":1,"id":"5ef01d68-6a83-4709-a8d0-5a0253061bc1","stream":"tokens","sequence":1,"revision":1,"type":"TokenCreated","at":"2026-12-25T20:40:27.381Z","actor":"cli","data":{"id":"c4d060b2-4f5c-4370-bebf-864dbd2a67af","name":"retired-agent","role":"agent","tokenHash":"227ec15de4aaee18a2ea63cea3cbcef14813e7a03cb60c1b7c4366490860a872"},"call":{"tool":"token create"},"previousHash":null,"hash":"629a689cca1c13b3d76e4011ffe99f19f6a4d0418881c3a91b5f8f0d91fdc829"}');
INSERT INTO plan_ledger.events VALUES (2, 'plan-42d9dfa1-87f5-5d39-ba89-05456af42c7f', 1, '9925d5f0-23d5-476d-b968-209362021d1b', 'PlanCreated', '{"v":1,"id":"9925d5f0-23d5-476d-b968-209362021d1b","stream":"plan-42d9dfa1-87f5-5d39-ba89-05456af42c7f","sequence":1,"revision":1,"type":"PlanCreated","at":"2026-12-25T20:40:30.407Z","actor":"release-agent","data":{"planId":"42d9dfa1-87f5-5d39-ba89-05456af42c7f","conversationId":"cea8b63d-a81a-5ade-a1bc-c95a6ac805ff","ancestorConversationIds":[],"ordinal":1,"title":"Release the café menu — 検証 🚀"},"previousHash":null,"hash":"a7e313c495a191a964efd82250bc162b5ee9637f40b64ce5f7f7e6dad2068309"}');
INSERT INTO plan_ledger.events VALUES (3, 'plan-42d9dfa1-87f5-5d39-ba89-05456af42c7f', 2, 'b2dbc8d6-4ee7-48b8-bef2-eadb2428a2da', 'ItemAdded', '{"v":1,"id":"b2dbc8d6-4ee7-48b8-bef2-eadb2428a2da","stream":"plan-42d9dfa1-87f5-5d39-ba89-05456af42c7f","sequence":2,"revision":1,"type":"ItemAdded","itemId":"592ed6ab-94dc-4821-a08a-8ae69c3e4cb5","at":"2026-12-25T20:40:30.407Z","actor":"release-agent","data":{"position":1,"label":"Run the checks","completionCriteria":"Its result is recorded"},"previousHash":"a7e313c495a191a964efd82250bc162b5ee9637f40b64ce5f7f7e6dad2068309","hash":"93a522c6de73afa98d823f4c2594f3d1ac2bfb8a29862cd3861d7173d189cf8e"}');
INSERT INTO plan_ledger.events VALUES (4, 'plan-42d9dfa1-87f5-5d39-ba89-05456af42c7f', 3, '14f0747c-b99e-4779-b53e-aa4815e02eef', 'ItemAdded', '{"v":1,"id":"14f0747c-b99e-4779-b53e-aa4815e02eef","stream":"plan-42d9dfa1-87f5-5d39-ba89-05456af42c7f","sequence":3,"revision":1,"type":"ItemAdded","itemId":"d3e8eea1-0353-481d-b48a-975c6fb001b4","at":"2026-12-25T20:40:30.407Z","actor":"release-agent","data":{"position":2,"label":"Review","completionCriteria":"Its result is recorded"},"previousHash":"93a522c6de73afa98d823f4c2594f3d1ac2bfb8a29862cd3861d7173d189cf8e","hash":"d5ddbe3b68e3464f6deb49394220fbced44585ed73be533da3c7391d1667c79a"}');
INSERT INTO plan_ledger.events VALUES (5, 'plan-42d9dfa1-87f5-5d39-ba89-05456af42c7f', 4, '2fad55a7-12de-4f3f-aca5-56b567357ebc', 'ItemAdded', '{"v":1,"id":"2fad55a7-12de-4f3f-aca5-56b567357ebc","stream":"plan-42d9dfa1-87f5-5d39-ba89-05456af42c7f","sequence":4,"revision":1,"type":"ItemAdded","itemId":"90582cd9-60df-45fe-819f-3a5621feb11d","at":"2026-12-25T20:40:30.407Z","actor":"release-agent","data":{"position":3,"label":"Translate","completionCriteria":"Its result is recorded"},"previousHash":"d5ddbe3b68e3464f6deb49394220fbced44585ed73be533da3c7391d1667c79a","hash":"f76903c6ad157e60b2a1fb59110df73921ed52bcd7128a62e4dad0e61c97126e"}');
INSERT INTO plan_ledger.events VALUES (6, 'plan-42d9dfa1-87f5-5d39-ba89-05456af42c7f', 5, '56353c87-f15e-4723-8e84-fe19e230c97a', 'ItemAdded', '{"v":1,"id":"56353c87-f15e-4723-8e84-fe19e230c97a","stream":"plan-42d9dfa1-87f5-5d39-ba89-05456af42c7f","sequence":5,"revision":1,"type":"ItemAdded","itemId":"73a9ce16-2ab7-4466-a11f-74b909841dfc","at":"2026-12-25T20:40:30.407Z","actor":"release-agent","data":{"position":4,"label":"Print","completionCriteria":"Its result is recorded"},"previousHash":"f76903c6ad157e60b2a1fb59110df73921ed52bcd7128a62e4dad0e61c97126e","hash":"f7f88d8c3a7085692643d6a57d92725aaeab8609a4fa02f0d2c0862e86f8506e"}');
INSERT INTO plan_ledger.events VALUES (7, 'plan-42d9dfa1-87f5-5d39-ba89-05456af42c7f', 6, '09955821-8f23-4e2b-9ac7-eae7c7e0b0b7', 'ItemAdded', '{"v":1,"id":"09955821-8f23-4e2b-9ac7-eae7c7e0b0b7","stream":"plan-42d9dfa1-87f5-5d39-ba89-05456af42c7f","sequence":6,"revision":1,"type":"ItemAdded","itemId":"1d1d5cc7-5193-4151-b7de-82801e1e7620","at":"2026-12-25T20:40:30.407Z","actor":"release-agent","data":{"position":5,"label":"Announce","completionCriteria":"Its result is recorded"},"call":{"tool":"create_plan","key":"clé-1","digest":"a9b8b201eb6d9100f759687dab648de280c0a69894944086bc9b227197afb13b"},"previousHash":"f7f88d8c3a7085692643d6a57d92725aaeab8609a4fa02f0d2c0862e86f8506e","hash":"0a4510345f2b429ce7a249802ab95136d07064ed42f031e2ae71d23681abbc37"}');
INSERT INTO plan_ledger.events VALUES (8, 'observations-63e5e99d-b770-57ea-b737-2fd87fedc5d6', 1, '8b83796a-d86e-47f2-aedd-17994be7c276', 'ObservationReported', '{"v":1,"id":"8b83796a-d86e-47f2-aedd-17994be7c276","stream":"observations-63e5e99d-b770-57ea-b737-2fd87fedc5d6","sequence":1,"revision":1,"type":"ObservationReported","at":"2026-12-25T20:40:30.452Z","actor":"ci-hook","data":{"externalKind":"ci_run","externalId":4812,"status":"RUNNING","terminal":false,"observationId":"clé-4"},"call":{"tool":"observe","key":"[null,\"clé-4\"]"},"previousHash":null,"hash":"573cac2f99a96436eeb93920a52596f8f0048b3740d703970bf6e74ee214a8d5"}');
INSERT INTO plan_ledger.events VALUES (9, 'checkpoints', 1, '2bd9e5b3-07f4-476e-9555-6140d10fd7fc', 'LedgerNamed', '{"v":1,"id":"2bd9e5b3-07f4-476e-9555-6140d10fd7fc","stream":"checkpoints","sequence":1,"revision":1,"type":"LedgerNamed","at":"2026-12-25T20:40:31.000Z","actor":"cli","data":{"origin":"plan-ledger/40ca7735-825a-47dd-bfd8-e386c542347d"},"call":{"tool":"checkpoint"},"previousHash":null,"hash":"65353152765a36d56a0ccb18b75c40f8c27d9cb2876c527368d89b7628f267d3"}');
INSERT INTO plan_ledger.events VALUES (10, 'plan-902c955a-e910-5fa1-8e6f-e1899f2dbb4f', 1, '7080d9d3-0ffa-45e8-a873-e21691d8b99d', 'PlanCreated', '{"v":1,"id":"7080d9d3-0ffa-45e8-a873-e21691d8b99d","stream":"plan-902c955a-e910-5fa1-8e6f-e1899f2dbb4f","sequence":1,"revision":1,"type":"PlanCreated","at":"2026-12-25T20:40:31.045Z","actor":"release-agent","data":{"planId":"902c955a-e910-5fa1-8e6f-e1899f2dbb4f","conversationId":"50f80e13-2a0f-5367-997d-1f0e4ff5fa45","ancestorConversationIds":["cea8b63d-a81a-5ade-a1bc-c95a6ac805ff"],"ordinal":1,"title":"Review the menu","parent":{"planId":"42d9dfa1-87f5-5d39-ba89-05456af42c7f","itemId":"d3e8eea1-0353-481d-b48a-975c6fb001b4"}},"previousHash":null,"hash":"882e01f62a5aa4eb238ea9e48ddbe5213493e43af701dd9013e3a16f1f05de75"}');
INSERT INTO plan_ledger.events VALUES (11, 'plan-902c955a-e910-5fa1-8e6f-e1899f2dbb4f', 2, '153b03b6-5b40-47c1-9e42-00b7d979e2ac', 'ItemAdded', '{"v":1,"id":"153b03b6-5b40-47c1-9e42-00b7d979e2ac","stream":"plan-902c955a-e910-5fa1-8e6f-e1899f2dbb4f","sequence":2,"revision":1,"type":"ItemAdded","itemId":"c1bd0953-9220-4ba3-82c9-36cdafe091b5","at":"2026-12-25T20:40:31.045Z","actor":"release-agent","data":{"position":1,"label":"Read it","completionCriteria":"Its result is recorded"},"previousHash":"882e01f62a5aa4eb238ea9e48ddbe5213493e43af701dd9013e3a16f1f05de75","hash":"abe9dfe40ef46e866501497f7eb65dc67cc922b91e10de81090355c8db009476"}');
INSERT INTO plan_ledger.events VALUES (12, 'plan-902c955a-e910-5fa1-8e6f-e1899f2dbb4f', 3, 'bca15255-29d1-4234-881a-c59e4f175abb', 'ItemCompleted', '{"v":1,"id":"bca15255-29d1-4234-881a-c59e4f175abb","stream":"plan-902c955a-e910-5fa1-8e6f-e1899f2dbb4f","sequence":3,"revision":1,"type":"ItemCompleted","itemId":"c1bd0953-9220-4ba3-82c9-36cdafe091b5","at":"2026-12-25T20:40:31.045Z","actor":"release-agent","data":{"outcome":{"status":"partial","summary":"Drinks only"}},"call":{"tool":"create_plan","key":"clé-9","digest":"899cdfc324f767010845f86b55037505f03709fd6ff8476a7adcd2fbcf57165d"},"previousHash":"abe9dfe40ef46e866501497f7eb65dc67cc922b91e10de81090355c8db009476","hash":"742426a889e22c9c8bb7a66703d78b4c2cae26f11530d4902a9aaecd516eb9cc"}');
INSERT INTO plan_ledger.events VALUES (13, 'plan-f21d1546-0c24-568e-99a8-62b6b30c1df7', 1, '3ddcba9a-b58e-4086-85ac-ef4c47634dd5', 'PlanCreated', '{"v":1,"id":"3ddcba9a-b58e-4086-85ac-ef4c47634dd5","stream":"plan-f21d1546-0c24-568e-99a8-62b6b30c1df7","sequence":1,"revision":1,"type":"PlanCreated","at":"2026-12-25T20:40:31.107Z","actor":"release-agent","data":{"planId":"f21d1546-0c24-568e-99a8-62b6b30c1df7","conversationId":"cea8b63d-a81a-5ade-a1bc-c95a6ac805ff","ancestorConversationIds":[],"ordinal":2,"title":"Deploy"},"previousHash":null,"hash":"27d58bd326e2153c612b452c2414618b4aab9deed855905d4db5ea124c9f6c6a"}');
INSERT INTO plan_ledger.events VALUES (14, 'plan-f21d1546-0c24-568e-99a8-62b6b30c1df7', 2, '7b976e2e-7723-463c-bdd7-96017aaa2ee5', 'ItemAdded', '{"v":1,"id":"7b976e2e-7723-463c-bdd7-96017aaa2ee5","stream":"plan-f21d1546-0c24-568e-99a8-62b6b30c1df7","sequence":2,"revision":1,"type":"ItemAdded","itemId":"119e304f-85f9-46af-9dfa-07913a406c63","at":"2026-12-25T20:40:31.107Z","actor":"release-agent","data":{"position":1,"label":"Wait","completionCriteria":"Its result is recorded","evidence":{"externalKind":"deployment","externalId":"eu-1"}},"previousHash":"27d58bd326e2153c612b452c2414618b4aab9deed855905d4db5ea124c9f6c6a","hash":"8504ccfe77e1623ab14f2654688cdeab15cc6865357df9fc6f248e3756aa63d8"}');
INSERT INTO plan_ledger.events VALUES (15, 'plan-f21d1546-0c24-568e-99a8-62b6b30c1df7', 3, '8394184e-79f9-4577-ac6c-56247678e184', 'ItemWaiting', '{"v":1,"id":"8394184e-79f9-4577-ac6c-56247678e184","stream":"plan-f21d1546-0c24-568e-99a8-62b6b30c1df7","sequence":3,"revision":1,"type":"ItemWaiting","itemId":"119e304f-85f9-46af-9dfa-07913a406c63","at":"2026-12-25T20:40:31.107Z","actor":"release-agent","data":{"waitReason":"waiting_for_external_event","evidence":{"externalKind":"deployment","externalId":"eu-1"}},"previousHash":"8504ccfe77e1623ab14f2654688cdeab15cc6865357df9fc6f248e3756aa63d8","hash":"076e1d769972b047e22925d763c73953fd536b05788de0e06c837aab6c4f3ca3"}');
INSERT INTO plan_ledger.events VALUES (16, 'plan-f21d1546-0c24-568e-99a8-62b6b30c1df7', 4, 'a1fd453d-d73f-40e2-845f-5eaf8b3edbd6', 'ItemAdded', '{"v":1,"id":"a1fd453d-d73f-40e2-845f-5eaf8b3edbd6","stream":"plan-f21d1546-0c24-568e-99a8-62b6b30c1df7","sequence":4,"revision":1,"type":"ItemAdded","itemId":"3bf17826-a7b4-48ab-bdba-9a352a7d679f","at":"2026-12-25T20:40:31.107Z","actor":"release-agent","data":{"position":2,"label":"Carry on","completionCriteria":"Its result is recorded"},"call":{"tool":"create_plan","key":"clé-19","digest":"435223b909973b47feddfe3cf68fd0592fa3f36513942ea94f05b655c93ae137"},"previousHash":"076e1d769972b047e22925d763c73953fd536b05788de0e06c837aab6c4f3ca3","hash":"089f9bab6dba30b0be734a26b66f938395d167be36c9eed1e6d6abd35705ab97"}');
INSERT INTO plan_ledger.events VALUES (17, 'observations-63c22720-9f36-5450-9918-e756a8f51bed', 1, '5ba89d29-3454-4f27-94a1-a81ad4cfc2c0', 'ObservationReported', '{"v":1,"id":"5ba89d29-3454-4f27-94a1-a81ad4cfc2c0","stream":"observations-63c22720-9f36-5450-9918-e756a8f51bed","sequence":1,"revision":1,"type":"ObservationReported","at":"2026-12-25T20:40:31.110Z","actor":"deploy-hook","data":{"externalKind":"deployment","externalId":"eu-1","status":"LIVE","terminal":true,"observationId":"clé-20","scope":"cea8b63d-a81a-5ade-a1bc-c95a6ac805ff"},"call":{"tool":"observe","key":"[\"cea8b63d-a81a-5ade-a1bc-c95a6ac805ff\",\"clé-20\"]"},"previousHash":null,"hash":"486a777d832da4919b209ab4b74cfec5723d857c6230a790d5ac71c2ea1f8f47"}');
INSERT INTO plan_ledger.events VALUES (18, 'plan-15f18dd2-d649-525c-99de-526a4e1b7895', 1, 'd93ff706-185b-49be-8496-da0f8519ae4d', 'PlanCreated', '{"v":1,"id":"d93ff706-185b-49be-8496-da0f8519ae4d","stream":"plan-15f18dd2-d649-525c-99de-526a4e1b7895","sequence":1,"revision":1,"type":"PlanCreated","at":"2026-12-25T20:40:31.114Z","actor":"release-agent","data":{"planId":"15f18dd2-d649-525c-99de-526a4e1b7895","conversationId":"2505fab5-12c5-5a1b-8746-05eae3533b11","ancestorConversationIds":[],"ordinal":1,"title":"Makes way"},"previousHash":null,"hash":"7eb0daaa350c86d60d0bbb4a6d90b71354a0a21a2a911bb5d9173361f818505f"}');
INSERT INTO plan_ledger.events VALUES (19, 'plan-15f18dd2-d649-525c-99de-526a4e1b7895', 2, 'a270e99e-3b94-4da6-889b-26979c8f3226', 'ItemAdded', '{"v":1,"id":"a270e99e-3b94-4da6-889b-26979c8f3226","stream":"plan-15f18dd2-d649-525c-99de-526a4e1b7895","sequence":2,"revision":1,"type":"ItemAdded","itemId":"37776ee3-bdc3-47ba-bb17-29a83a994693","at":"2026-12-25T20:40:31.114Z","actor":"release-agent","data":{"position":1,"label":"Finish","completionCriteria":"Its result is recorded"},"previousHash":"7eb0daaa350c86d60d0bbb4a6d90b71354a0a21a2a911bb5d9173361f818505f","hash":"5434881b0b1ba0b99a6f19816a7a748a28e8fac30bd51adc3e80af68054f9668"}');
INSERT INTO plan_ledger.events VALUES (20, 'plan-15f18dd2-d649-525c-99de-526a4e1b7895', 3, 'ce5664d9-5ae3-4b8b-9c99-177d13f24195', 'ItemCompleted', '{"v":1,"id":"ce5664d9-5ae3-4b8b-9c99-177d13f24195","stream":"plan-15f18dd2-d649-525c-99de-526a4e1b7895","sequence":3,"revision":1,"type":"ItemCompleted","itemId":"37776ee3-bdc3-47ba-bb17-29a83a994693","at":"2026-12-25T20:40:31.114Z","actor":"release-agent","data":{},"call":{"tool":"create_plan","key":"clé-21","digest":"bea7e94bc30acc6c8c4f0df446311b4d3c1bb2cc91a8ca9923fd3ec588e7783f"},"previousHash":"5434881b0b1ba0b99a6f19816a7a748a28e8fac30bd51adc3e80af68054f9668","hash":"765ee2d901fe6ef50d8ab07933edbef1d633a14c2b7996793c912f4250aedfa8"}');
INSERT INTO plan_ledger.events VALUES (21, 'plan-73a7283e-44d4-59f0-b51e-f7c1140d528b', 1, '221c924e-8aec-44d5-9586-d7c144bfaaca', 'PlanCreated', '{"v":1,"id":"221c924e-8aec-44d5-9586-d7c144bfaaca","stream":"plan-73a7283e-44d4-59f0-b51e-f7c1140d528b","sequence":1,"revision":1,"type":"PlanCreated","at":"2026-12-25T20:40:31.123Z","actor":"release-agent","data":{"planId":"73a7283e-44d4-59f0-b51e-f7c1140d528b","conversationId":"2505fab5-12c5-5a1b-8746-05eae3533b11","ancestorConversationIds":[],"ordinal":2,"title":"Ask","closedPlanId":"15f18dd2-d649-525c-99de-526a4e1b7895"},"previousHash":null,"hash":"0ae3ae11544df19c0a8a5db5d80bf3a8cebd1ae2146230457765dd07ccf342c9"}');
INSERT INTO plan_ledger.events VALUES (22, 'plan-73a7283e-44d4-59f0-b51e-f7c1140d528b', 2, '404d98ef-7df3-42d7-8350-e4e3a1ba4184', 'ItemAdded', '{"v":1,"id":"404d98ef-7df3-42d7-8350-e4e3a1ba4184","stream":"plan-73a7283e-44d4-59f0-b51e-f7c1140d528b","sequence":2,"revision":1,"type":"ItemAdded","itemId":"e31e4b27-13f0-44f5-9a89-8b755395c2bd","at":"2026-12-25T20:40:31.123Z","actor":"release-agent","data":{"position":1,"label":"Wait","completionCriteria":"Its result is recorded"},"previousHash":"0ae3ae11544df19c0a8a5db5d80bf3a8cebd1ae2146230457765dd07ccf342c9","hash":"b151af8061776dee5b7c4769b2d7e16c1368b16f86b141b24de1f901e7e941cc"}');
INSERT INTO plan_ledger.events VALUES (23, 'plan-73a7283e-44d4-59f0-b51e-f7c1140d528b', 3, 'e8e0c1f2-dc7d-4939-a223-05220d24c06b', 'ItemWaiting', '{"v":1,"id":"e8e0c1f2-dc7d-4939-a223-05220d24c06b","stream":"plan-73a7283e-44d4-59f0-b51e-f7c1140d528b","sequence":3,"revision":1,"type":"ItemWaiting","itemId":"e31e4b27-13f0-44f5-9a89-8b755395c2bd","at":"2026-12-25T20:40:31.123Z","actor":"release-agent","data":{"waitReason":"waiting_for_user"},"previousHash":"b151af8061776dee5b7c4769b2d7e16c1368b16f86b141b24de1f901e7e941cc","hash":"43e96a1622e58935278343d4cb8c220fd7def90080f93491fb07c64e9c4073f5"}');
INSERT INTO plan_ledger.events VALUES (24, 'plan-73a7283e-44d4-59f0-b51e-f7c1140d528b', 4, '54c83986-98dd-4d2c-9a95-f50176c9727c', 'ItemAdded', '{"v":1,"id":"54c83986-98dd-4d2c-9a95-f50176c9727c","stream":"plan-73a7283e-44d4-59f0-b51e-f7c1140d528b","sequence":4,"revision":1,"type":"ItemAdded","itemId":"1840cdc1-2055-401c-8cbd-444b013eb134","at":"2026-12-25T20:40:31.123Z","actor":"release-agent","data":{"position":2,"label":"Carry on","completionCriteria":"Its result is recorded"},"call":{"tool":"create_plan","key":"clé-22","digest":"1f9fe478b45ca90346f7f1d8a9bb95d410d4b709f6a1e9675a878ee018014efd"},"previousHash":"43e96a1622e58935278343d4cb8c220fd7def90080f93491fb07c64e9c4073f5","hash":"5c533cb5d40efcb6bebeea73f289c159134f53500091e26f84c5e4fc8d6599f7"}');
INSERT INTO plan_ledger.events VALUES (25, 'plan-7777870a-1edf-5365-9ee2-9143511bf7b0', 1, '7b3aaa95-eedd-42d5-9a04-88acd46b631c', 'PlanCreated', '{"v":1,"id":"7b3aaa95-eedd-42d5-9a04-88acd46b631c","stream":"plan-7777870a-1edf-5365-9ee2-9143511bf7b0","sequence":1,"revision":1,"type":"PlanCreated","at":"2026-12-25T20:40:31.133Z","actor":"release-agent","data":{"planId":"7777870a-1edf-5365-9ee2-9143511bf7b0","conversationId":"80a68235-9398-5829-9d25-0e2bdfe66a80","ancestorConversationIds":[],"ordinal":1,"title":"Overdue"},"previousHash":null,"hash":"5887010d7580a3df46d51fc4710bb41f9838233f2cdea1e11a4ce532a30a7a4a"}');
INSERT INTO plan_ledger.events VALUES (26, 'plan-7777870a-1edf-5365-9ee2-9143511bf7b0', 2, '77c0ff6b-2c15-49a2-9c5f-a251d54ddfbf', 'ItemAdded', '{"v":1,"id":"77c0ff6b-2c15-49a2-9c5f-a251d54ddfbf","stream":"plan-7777870a-1edf-5365-9ee2-9143511bf7b0","sequence":2,"revision":1,"type":"ItemAdded","itemId":"05d8ac61-05f7-4c97-be97-5710e0b201fa","at":"2026-12-25T20:40:31.133Z","actor":"release-agent","data":{"position":1,"label":"Wait","completionCriteria":"Its result is recorded","evidence":{"externalKind":"ci_run","externalId":4813}},"previousHash":"5887010d7580a3df46d51fc4710bb41f9838233f2cdea1e11a4ce532a30a7a4a","hash":"89c79900fd5212b6165c2e3849449b9e603a023e675f9f382ad84f33ca3db2ee"}');
INSERT INTO plan_ledger.events VALUES (27, 'plan-7777870a-1edf-5365-9ee2-9143511bf7b0', 3, 'f08a4314-97d5-497b-bf74-03dd58d9b3bc', 'ItemWaiting', '{"v":1,"id":"f08a4314-97d5-497b-bf74-03dd58d9b3bc","stream":"plan-7777870a-1edf-5365-9ee2-9143511bf7b0","sequence":3,"revision":1,"type":"ItemWaiting","itemId":"05d8ac61-05f7-4c97-be97-5710e0b201fa","at":"2026-12-25T20:40:31.133Z","actor":"release-agent","data":{"waitReason":"waiting_for_external_event","waitUntil":"2000-01-01T00:00:00Z","evidence":{"externalKind":"ci_run","externalId":4813}},"previousHash":"89c79900fd5212b6165c2e3849449b9e603a023e675f9f382ad84f33ca3db2ee","hash":"b3915f8a2d59db8e8037a369cdf92d4235cb3981147a4168a241a0e7c9f3cba4"}');
INSERT INTO plan_ledger.events VALUES (28, 'plan-7777870a-1edf-5365-9ee2-9143511bf7b0', 4, '91acadf6-9e52-40d0-b412-39b3eb8d6fee', 'ItemAdded', '{"v":1,"id":"91acadf6-9e52-40d0-b412-39b3eb8d6fee","stream":"plan-7777870a-1edf-5365-9ee2-9143511bf7b0","sequence":4,"revision":1,"type":"ItemAdded","itemId":"9efabfc1-db2d-4bd4-8af3-9afbc3d4b22f","at":"2026-12-25T20:40:31.133Z","actor":"release-agent","data":{"position":2,"label":"Carry on","completionCriteria":"Its result is recorded"},"call":{"tool":"create_plan","key":"clé-23","digest":"5dabab5188a72f4f27fbf0de55081547153ac241cf049c172b43d8e6ba9d6b1e"},"previousHash":"b3915f8a2d59db8e8037a369cdf92d4235cb3981147a4168a241a0e7c9f3cba4","hash":"aead727bff3fd0f89f9167e5ce3487d44655409371ff2dd8b08a97b38d9b65c9"}');
INSERT INTO plan_ledger.events VALUES (29, 'plan-5892a733-a52b-5274-9066-60c0e1872888', 1, '9f1c6f4b-e96c-4812-8963-914225b394fe', 'PlanCreated', '{"v":1,"id":"9f1c6f4b-e96c-4812-8963-914225b394fe","stream":"plan-5892a733-a52b-5274-9066-60c0e1872888","sequence":1,"revision":1,"type":"PlanCreated","at":"2026-12-25T20:40:31.196Z","actor":"release-agent","data":{"planId":"5892a733-a52b-5274-9066-60c0e1872888","conversationId":"c3b8ee9a-654c-5508-bf5b-1a7e060b1188","ancestorConversationIds":[],"ordinal":1,"title":"Back up"},"previousHash":null,"hash":"691a058919e517ca6454b0c44d86ef8a480cd22fdf96c7b561a493433ad894e6"}');
INSERT INTO plan_ledger.events VALUES (30, 'plan-5892a733-a52b-5274-9066-60c0e1872888', 2, '8bea29d4-54c3-4e7a-b20b-76f60d5a35dd', 'ItemAdded', '{"v":1,"id":"8bea29d4-54c3-4e7a-b20b-76f60d5a35dd","stream":"plan-5892a733-a52b-5274-9066-60c0e1872888","sequence":2,"revision":1,"type":"ItemAdded","itemId":"5504910a-166e-4b30-8dee-46f5823d992d","at":"2026-12-25T20:40:31.196Z","actor":"release-agent","data":{"position":1,"label":"Wait","completionCriteria":"Its result is recorded","evidence":{"externalKind":"backup","externalId":"weekly-7"}},"previousHash":"691a058919e517ca6454b0c44d86ef8a480cd22fdf96c7b561a493433ad894e6","hash":"97d6620ffbb9581153cbcdd34a10a67ee4a91d1e76531a8f4c69f34143e2b88b"}');
INSERT INTO plan_ledger.events VALUES (31, 'plan-5892a733-a52b-5274-9066-60c0e1872888', 3, 'ca331696-1fe7-4b52-bb56-eaec375a4045', 'ItemWaiting', '{"v":1,"id":"ca331696-1fe7-4b52-bb56-eaec375a4045","stream":"plan-5892a733-a52b-5274-9066-60c0e1872888","sequence":3,"revision":1,"type":"ItemWaiting","itemId":"5504910a-166e-4b30-8dee-46f5823d992d","at":"2026-12-25T20:40:31.196Z","actor":"release-agent","data":{"waitReason":"waiting_for_external_event","evidence":{"externalKind":"backup","externalId":"weekly-7"}},"previousHash":"97d6620ffbb9581153cbcdd34a10a67ee4a91d1e76531a8f4c69f34143e2b88b","hash":"370b6ae1ebdccfaaab78be35c3cd842f46c0024468bec66ba385d8d7bbb3f43d"}');
INSERT INTO plan_ledger.events VALUES (32, 'plan-5892a733-a52b-5274-9066-60c0e1872888', 4, 'dbe5edf0-d616-4566-9158-65497ad04748', 'ItemAdded', '{"v":1,"id":"dbe5edf0-d616-4566-9158-65497ad04748","stream":"plan-5892a733-a52b-5274-9066-60c0e1872888","sequence":4,"revision":1,"type":"ItemAdded","itemId":"51715d7c-657e-41dc-b058-07caf62aa311","at":"2026-12-25T20:40:31.196Z","actor":"release-agent","data":{"position":2,"label":"Carry on","completionCriteria":"Its result is recorded"},"call":{"tool":"create_plan","key":"clé-24","digest":"26b4132761636e5b1a0c6cf2643083c16d0dac1db595ebc6508a92ed20207a1d"},"previousHash":"370b6ae1ebdccfaaab78be35c3cd842f46c0024468bec66ba385d8d7bbb3f43d","hash":"f6b12e395267442084910f31244456bbffb2b167d0ba2ea91236657089665aa7"}');
INSERT INTO plan_ledger.events VALUES (33, 'observations-4493f171-4944-524a-8f5b-34d4c1b523f1', 1, '584ac0dd-21bb-45f3-bf3d-ee354f322354', 'ObservationReported', '{"v":1,"id":"584ac0dd-21bb-45f3-bf3d-ee354f322354","stream":"observations-4493f171-4944-524a-8f5b-34d4c1b523f1","sequence":1,"revision":1,"type":"ObservationReported","at":"2026-12-25T20:40:31.200Z","actor":"ci-hook","data":{"externalKind":"backup","externalId":"weekly-7","status":"RUNNING","terminal":false,"observationId":"clé-25"},"call":{"tool":"observe","key":"[null,\"clé-25\"]"},"previousHash":null,"hash":"ffb8146cbd9e2ae4eb3a9c73d0fed3f2abac0a68317fd027b6f454342f1102d9"}');
INSERT INTO plan_ledger.events VALUES (34, 'tokens', 2, '734be4ec-097c-4de6-986e-921c0ba2398b', 'TokenRevoked', '{"v":1,"id":"734be4ec-097c-4de6-986e-921c0ba2398b","stream":"tokens","sequence":2,"revision":2,"type":"TokenRevoked","at":"2026-12-25T20:40:27.681Z","actor":"cli","data":{"tokenHash":"227ec15de4aaee18a2ea63cea3cbcef14813e7a03cb60c1b7c4366490860a872"},"call":{"tool":"token revoke"},"previousHash":"629a689cca1c13b3d76e4011ffe99f19f6a4d0418881c3a91b5f8f0d91fdc829","hash":"3de06e42557a0162583154f628bd1178803780df8ca081644d11518568ff594d"}');
INSERT INTO plan_ledger.events VALUES (35, 'plan-42d9dfa1-87f5-5d39-ba89-05456af42c7f', 7, 'd0c2e221-d7da-4108-8f07-2517b817423d', 'ItemStarted', '{"v":1,"id":"d0c2e221-d7da-4108-8f07-2517b817423d","stream":"plan-42d9dfa1-87f5-5d39-ba89-05456af42c7f","sequence":7,"revision":2,"type":"ItemStarted","itemId":"592ed6ab-94dc-4821-a08a-8ae69c3e4cb5","at":"2026-12-25T20:40:30.432Z","actor":"release-agent","data":{"notes":"Größe prüfen","evidence":{"numbers":[0.1,-1.5e-7,1e+21,9007199254740991],"text":"Größe 検証 مرحبا é 🚀 \"quoted\" \\ \t  ","keys":{"9":{},"10":[],"～":1,"😀":2,"é":3,"a":null,"Z":true}}},"call":{"tool":"update_plan_item","key":"clé-2","digest":"f024f1d9ed7763ef7791c9e2939449542b58bb642484cb11ea4094718d769f3d"},"previousHash":"0a4510345f2b429ce7a249802ab95136d07064ed42f031e2ae71d23681abbc37","hash":"aa8d996ab8b1054d63696fd25741b3c533ad7a19797d3a1d9e727bca58a261d7"}');
INSERT INTO plan_ledger.events VALUES (36, 'observations-63e5e99d-b770-57ea-b737-2fd87fedc5d6', 2, 'd93f69b2-3232-4b93-bff0-9af28970814a', 'ObservationReported', '{"v":1,"id":"d93f69b2-3232-4b93-bff0-9af28970814a","stream":"observations-63e5e99d-b770-57ea-b737-2fd87fedc5d6","sequence":2,"revision":2,"type":"ObservationReported","at":"2026-12-25T20:40:30.463Z","actor":"ci-hook","data":{"externalKind":"ci_run","externalId":4812,"status":"FAILED","terminal":true,"data":{"numbers":[0.1,-1.5e-7,1e+21,9007199254740991],"text":"Größe 検証 مرحبا é 🚀 \"quoted\" \\ \t  ","keys":{"9":{},"10":[],"～":1,"😀":2,"é":3,"a":null,"Z":true}},"observationId":"clé-5"},"call":{"tool":"observe","key":"[null,\"clé-5\"]"},"previousHash":"573cac2f99a96436eeb93920a52596f8f0048b3740d703970bf6e74ee214a8d5","hash":"f59224ef1a3727e71d4d2a4e1afea04931351a1cb18fa09a5ee48d0064b8cd79"}');
INSERT INTO plan_ledger.events VALUES (37, 'checkpoints', 2, '7424e653-c1da-4637-8e34-efe6a3920cc4', 'HeadsRecorded', '{"v":1,"id":"7424e653-c1da-4637-8e34-efe6a3920cc4","stream":"checkpoints","sequence":2,"revision":2,"type":"HeadsRecorded","at":"2026-12-25T20:40:31.020Z","actor":"cli","data":{"heads":[["tokens",7,"1fd897c590fff5ec5ec382e3809c609166cc72d850be0e5aee6158ecec5a9a14"],["plan-42d9dfa1-87f5-5d39-ba89-05456af42c7f",13,"735781a0e9980bd6a87b87f6f3ba3eb56e8c2f80c9cfdfa204c12b8ce331a169"],["observations-63e5e99d-b770-57ea-b737-2fd87fedc5d6",2,"f59224ef1a3727e71d4d2a4e1afea04931351a1cb18fa09a5ee48d0064b8cd79"]],"cursor":"23.K46ctkU83NA3bXUU"},"call":{"tool":"checkpoint"},"previousHash":"65353152765a36d56a0ccb18b75c40f8c27d9cb2876c527368d89b7628f267d3","hash":"816130c160700eb3ee6655fbe02895414df29470d3f81f9741228b407786dec7"}');
INSERT INTO plan_ledger.events VALUES (38, 'plan-902c955a-e910-5fa1-8e6f-e1899f2dbb4f', 4, '83c55396-8f33-458c-a176-b4894c928a82', 'PlanClosed', '{"v":1,"id":"83c55396-8f33-458c-a176-b4894c928a82","stream":"plan-902c955a-e910-5fa1-8e6f-e1899f2dbb4f","sequence":4,"revision":2,"type":"PlanClosed","at":"2026-12-25T20:40:31.060Z","actor":"release-agent","data":{"status":"cancelled","summary":"Out of time"},"call":{"tool":"close_plan","key":"clé-11","digest":"70c86ab00a79dc18e50a15f1da52824a53730b03f2a2a0fdfe05134aa66d771b"},"previousHash":"742426a889e22c9c8bb7a66703d78b4c2cae26f11530d4902a9aaecd516eb9cc","hash":"29a88a1bc81c8f09178c6a8ffdc0a171434801a6ea3f8feddf1da19759599cf1"}');
INSERT INTO plan_ledger.events VALUES (39, 'plan-f21d1546-0c24-568e-99a8-62b6b30c1df7', 5, '3bde33d7-8c5e-435b-ba21-75f1600cc989', 'WakeRaised', '{"v":1,"id":"3bde33d7-8c5e-435b-ba21-75f1600cc989","stream":"plan-f21d1546-0c24-568e-99a8-62b6b30c1df7","sequence":5,"revision":1,"type":"WakeRaised","itemId":"119e304f-85f9-46af-9dfa-07913a406c63","at":"2026-12-25T20:40:31.159Z","actor":"ledger","data":{"id":"ed0133f6-a75e-4e2f-964c-a1490ebb0e56","planId":"f21d1546-0c24-568e-99a8-62b6b30c1df7","conversationId":"cea8b63d-a81a-5ade-a1bc-c95a6ac805ff","itemId":"119e304f-85f9-46af-9dfa-07913a406c63","reason":"observation","at":"2026-12-25T20:40:31.159Z","message":"\"deployment\" \"eu-1\" ended with the status \"LIVE\". The plan has not changed: update item 1 \"Wait\" (itemId 119e304f-85f9-46af-9dfa-07913a406c63) yourself.","observation":{"externalKind":"deployment","externalId":"eu-1","status":"LIVE","terminal":true,"observationId":"clé-20","at":"2026-12-25T20:40:31.110Z"},"observationSequence":1},"call":{"tool":"wake"},"previousHash":"089f9bab6dba30b0be734a26b66f938395d167be36c9eed1e6d6abd35705ab97","hash":"c7916b22075778671183fe1c83fc043028693fb9ccfa3752851939608b2a7514"}');
INSERT INTO plan_ledger.events VALUES (40, 'plan-15f18dd2-d649-525c-99de-526a4e1b7895', 4, '77d959ea-2f51-4d7f-9e2b-a8b1c908b880', 'PlanClosed', '{"v":1,"id":"77d959ea-2f51-4d7f-9e2b-a8b1c908b880","stream":"plan-15f18dd2-d649-525c-99de-526a4e1b7895","sequence":4,"revision":2,"type":"PlanClosed","at":"2026-12-25T20:40:31.122Z","actor":"release-agent","data":{"status":"completed"},"call":{"tool":"create_plan"},"previousHash":"765ee2d901fe6ef50d8ab07933edbef1d633a14c2b7996793c912f4250aedfa8","hash":"60bec8f4530c59ad7f2de0f8b7c141d719fed7e45aff40eca89383a50e0a541c"}');
INSERT INTO plan_ledger.events VALUES (41, 'plan-73a7283e-44d4-59f0-b51e-f7c1140d528b', 5, '7c2fe627-d787-4fd4-ba0e-a2194a65f0ed', 'WakeRaised', '{"v":1,"id":"7c2fe627-d787-4fd4-ba0e-a2194a65f0ed","stream":"plan-73a7283e-44d4-59f0-b51e-f7c1140d528b","sequence":5,"revision":1,"type":"WakeRaised","itemId":"e31e4b27-13f0-44f5-9a89-8b755395c2bd","at":"2026-12-25T20:40:31.128Z","actor":"operator","data":{"id":"c39d6d98-7c8e-4e68-874f-03fc3dfbecaa","planId":"73a7283e-44d4-59f0-b51e-f7c1140d528b","conversationId":"2505fab5-12c5-5a1b-8746-05eae3533b11","itemId":"e31e4b27-13f0-44f5-9a89-8b755395c2bd","reason":"user_reply","at":"2026-12-25T20:40:31.128Z","message":"A person has answered, in observation.data.text. The plan has not changed: update item 1 \"Wait\" (itemId e31e4b27-13f0-44f5-9a89-8b755395c2bd) yourself.","observation":{"externalKind":"user_reply","externalId":"e31e4b27-13f0-44f5-9a89-8b755395c2bd","status":"answered","terminal":true,"data":{"text":"Ja, bitte 👍"},"at":"2026-12-25T20:40:31.128Z"}},"call":{"tool":"reply"},"previousHash":"5c533cb5d40efcb6bebeea73f289c159134f53500091e26f84c5e4fc8d6599f7","hash":"fcaafad7e4869bf1a6320d7ea6fb5f67536c6b651f59b0d7848df96f16f0df25"}');
INSERT INTO plan_ledger.events VALUES (42, 'plan-7777870a-1edf-5365-9ee2-9143511bf7b0', 5, '38c4c01c-2afe-4985-a97a-9e22c7b95069', 'WakeRaised', '{"v":1,"id":"38c4c01c-2afe-4985-a97a-9e22c7b95069","stream":"plan-7777870a-1edf-5365-9ee2-9143511bf7b0","sequence":5,"revision":1,"type":"WakeRaised","itemId":"05d8ac61-05f7-4c97-be97-5710e0b201fa","at":"2026-12-25T20:40:31.163Z","actor":"ledger","data":{"id":"d2f3befc-4031-4bda-86c5-9f2ecee98976","planId":"7777870a-1edf-5365-9ee2-9143511bf7b0","conversationId":"80a68235-9398-5829-9d25-0e2bdfe66a80","itemId":"05d8ac61-05f7-4c97-be97-5710e0b201fa","reason":"deadline","at":"2026-12-25T20:40:31.163Z","message":"The time 2000-01-01T00:00:00Z has come. The plan has not changed: update item 1 \"Wait\" (itemId 05d8ac61-05f7-4c97-be97-5710e0b201fa) yourself.","waitUntil":"2000-01-01T00:00:00Z"},"call":{"tool":"wake"},"previousHash":"aead727bff3fd0f89f9167e5ce3487d44655409371ff2dd8b08a97b38d9b65c9","hash":"945a388084f36bf4878a0de785fa73ecf078178752bd840e027247f07e4ad0ab"}');
INSERT INTO plan_ledger.events VALUES (43, 'tokens', 3, '7a324a4f-271e-4ab9-a20b-759d858def44', 'TokenCreated', '{"v":1,"id":"7a324a4f-271e-4ab9-a20b-759d858def44","stream":"tokens","sequence":3,"revision":3,"type":"TokenCreated","at":"2026-12-25T20:40:28.041Z","actor":"cli","data":{"id":"912ae665-824a-4be0-ba23-f17be90c0966","name":"release-agent","role":"agent","tokenHash":"a4efa85e074bb7b959b880a07e2d02b6613f2e57d52ec4cb07bb58619e138f5f"},"call":{"tool":"token create"},"previousHash":"3de06e42557a0162583154f628bd1178803780df8ca081644d11518568ff594d","hash":"bea604d4dd485ae1186eb2d3c0999b04178dcf9c9bd5330ffe80b2448236d86e"}');
INSERT INTO plan_ledger.events VALUES (44, 'plan-42d9dfa1-87f5-5d39-ba89-05456af42c7f', 8, '6372be50-2808-4f17-949f-6de65a0202a9', 'ItemWaiting', '{"v":1,"id":"6372be50-2808-4f17-949f-6de65a0202a9","stream":"plan-42d9dfa1-87f5-5d39-ba89-05456af42c7f","sequence":8,"revision":3,"type":"ItemWaiting","itemId":"592ed6ab-94dc-4821-a08a-8ae69c3e4cb5","at":"2026-12-25T20:40:30.440Z","actor":"release-agent","data":{"evidence":{"externalKind":"ci_run","externalId":4812},"waitReason":"waiting_for_external_event","waitUntil":"2999-01-01T09:00:00+09:00"},"call":{"tool":"update_plan_item","key":"clé-3","digest":"ac1e4fdb70cd15e0a1679b10d08fe16d4993ab011cbb4e53c3f7e661d3369606"},"previousHash":"aa8d996ab8b1054d63696fd25741b3c533ad7a19797d3a1d9e727bca58a261d7","hash":"19cfb9b05fe1176988c051afe100a25def803d87067a58ca626658234e2f4e1b"}');
INSERT INTO plan_ledger.events VALUES (45, 'checkpoints', 3, 'e3077920-0588-4b58-990d-f550b4fdc49e', 'CheckpointSigned', '{"v":1,"id":"e3077920-0588-4b58-990d-f550b4fdc49e","stream":"checkpoints","sequence":3,"revision":3,"type":"CheckpointSigned","at":"2026-12-25T20:40:31.029Z","actor":"cli","data":{"checkpoint":"plan-ledger/40ca7735-825a-47dd-bfd8-e386c542347d\n3\n5fXvSdmpaKZ864bOI7cp7XjVarQbhPrtp/bldvzHJ60=\n\n— plan-ledger/40ca7735-825a-47dd-bfd8-e386c542347d 0iVqKxAEX2d+mqutQPSpmFbrO1NhWQENHCgN1nAMLASpIgKT3w83Io0SC5UU0kORnVhMYJzkDnFjpLdhCmtVupjmLQY=\n","publicKey":"plan-ledger/40ca7735-825a-47dd-bfd8-e386c542347d+d2256a2b+AX8uuFZFr1ZJN3hYR11mopc03nzIPcKah/9Pp7NtN+Ww"},"call":{"tool":"checkpoint"},"previousHash":"816130c160700eb3ee6655fbe02895414df29470d3f81f9741228b407786dec7","hash":"4b023950e49eccc114ddead14fbf18ccad6be6cf54e163dbe154813a24657703"}');
INSERT INTO plan_ledger.events VALUES (46, 'tokens', 4, 'fd5f9fb5-e1f2-46e4-a9bf-aed794915ab6', 'TokenCreated', '{"v":1,"id":"fd5f9fb5-e1f2-46e4-a9bf-aed794915ab6","stream":"tokens","sequence":4,"revision":4,"type":"TokenCreated","at":"2026-12-25T20:40:28.414Z","actor":"cli","data":{"id":"7fcf4770-7f9c-4c7c-bfbf-6078902d3684","name":"operator","role":"user","tokenHash":"1ef2c18969cb0bcd9a56f7e60c11449eabb071c80856cda85d4c29928d038097"},"call":{"tool":"token create"},"previousHash":"bea604d4dd485ae1186eb2d3c0999b04178dcf9c9bd5330ffe80b2448236d86e","hash":"adff96f04d000bc8ab18fdb673f22976d26e70dcd680b445cffb70a890df84dd"}');
INSERT INTO plan_ledger.events VALUES (47, 'plan-42d9dfa1-87f5-5d39-ba89-05456af42c7f', 9, '5e9e17da-73f0-4018-955b-c1c73e72aba6', 'WakeRaised', '{"v":1,"id":"5e9e17da-73f0-4018-955b-c1c73e72aba6","stream":"plan-42d9dfa1-87f5-5d39-ba89-05456af42c7f","sequence":9,"revision":3,"type":"WakeRaised","itemId":"592ed6ab-94dc-4821-a08a-8ae69c3e4cb5","at":"2026-12-25T20:40:30.478Z","actor":"ledger","data":{"id":"e9077bff-e505-476b-b00d-97ba40ce6dcf","planId":"42d9dfa1-87f5-5d39-ba89-05456af42c7f","conversationId":"cea8b63d-a81a-5ade-a1bc-c95a6ac805ff","itemId":"592ed6ab-94dc-4821-a08a-8ae69c3e4cb5","reason":"observation","at":"2026-12-25T20:40:30.478Z","message":"\"ci_run\" \"4812\" ended with the status \"FAILED\". The plan has not changed: update item 1 \"Run the checks\" (itemId 592ed6ab-94dc-4821-a08a-8ae69c3e4cb5) yourself.","observation":{"externalKind":"ci_run","externalId":4812,"status":"FAILED","terminal":true,"data":{"numbers":[0.1,-1.5e-7,1e+21,9007199254740991],"text":"Größe 検証 مرحبا é 🚀 \"quoted\" \\ \t  ","keys":{"9":{},"10":[],"～":1,"😀":2,"é":3,"a":null,"Z":true}},"observationId":"clé-5","at":"2026-12-25T20:40:30.463Z"},"observationSequence":2},"call":{"tool":"wake"},"previousHash":"19cfb9b05fe1176988c051afe100a25def803d87067a58ca626658234e2f4e1b","hash":"5859f8b2259c1e019d7cf32862551b8ca8b4ddd50534d2bc12a5215e04405f11"}');
INSERT INTO plan_ledger.events VALUES (48, 'checkpoints', 4, '112f9545-c68e-4ffc-91ec-4b38a7223b37', 'HeadsRecorded', '{"v":1,"id":"112f9545-c68e-4ffc-91ec-4b38a7223b37","stream":"checkpoints","sequence":4,"revision":4,"type":"HeadsRecorded","at":"2026-12-25T20:40:31.489Z","actor":"cli","data":{"heads":[["plan-902c955a-e910-5fa1-8e6f-e1899f2dbb4f",4,"29a88a1bc81c8f09178c6a8ffdc0a171434801a6ea3f8feddf1da19759599cf1"],["plan-42d9dfa1-87f5-5d39-ba89-05456af42c7f",26,"bd8b2ac58bdfaac2083b6b47220657ab8748150652f9ded03d06582e44637f57"],["plan-f21d1546-0c24-568e-99a8-62b6b30c1df7",5,"c7916b22075778671183fe1c83fc043028693fb9ccfa3752851939608b2a7514"],["observations-63c22720-9f36-5450-9918-e756a8f51bed",1,"486a777d832da4919b209ab4b74cfec5723d857c6230a790d5ac71c2ea1f8f47"],["plan-15f18dd2-d649-525c-99de-526a4e1b7895",4,"60bec8f4530c59ad7f2de0f8b7c141d719fed7e45aff40eca89383a50e0a541c"],["plan-73a7283e-44d4-59f0-b51e-f7c1140d528b",5,"fcaafad7e4869bf1a6320d7ea6fb5f67536c6b651f59b0d7848df96f16f0df25"],["plan-7777870a-1edf-5365-9ee2-9143511bf7b0",5,"945a388084f36bf4878a0de785fa73ecf078178752bd840e027247f07e4ad0ab"],["plan-5892a733-a52b-5274-9066-60c0e1872888",4,"f6b12e395267442084910f31244456bbffb2b167d0ba2ea91236657089665aa7"],["observations-4493f171-4944-524a-8f5b-34d4c1b523f1",1,"ffb8146cbd9e2ae4eb3a9c73d0fed3f2abac0a68317fd027b6f454342f1102d9"]],"cursor":"67.aeZ-g3p-wMsE82b7"},"call":{"tool":"checkpoint"},"previousHash":"4b023950e49eccc114ddead14fbf18ccad6be6cf54e163dbe154813a24657703","hash":"3e1a8bd293373f15943ce6b0c5a611bd7404db65d703290e74e7f27b346da74d"}');
INSERT INTO plan_ledger.events VALUES (49, 'tokens', 5, '88160665-4215-41e0-973b-f2b3860d0d4e', 'TokenCreated', '{"v":1,"id":"88160665-4215-41e0-973b-f2b3860d0d4e","stream":"tokens","sequence":5,"revision":5,"type":"TokenCreated","at":"2026-12-25T20:40:28.841Z","actor":"cli","data":{"id":"87eb7473-692f-4af5-92ac-2561d6365aa8","name":"ci-hook","role":"hook","tokenHash":"c957b20eb99b67da55f9dc465c8a3883a948e4f1306705d6d9d8ff2ecc83b447"},"call":{"tool":"token create"},"previousHash":"adff96f04d000bc8ab18fdb673f22976d26e70dcd680b445cffb70a890df84dd","hash":"a8124c4e76c642200c99efdc5cc94e17bdc40e35e629ac4b927a9be87b0e8274"}');
INSERT INTO plan_ledger.events VALUES (50, 'plan-42d9dfa1-87f5-5d39-ba89-05456af42c7f', 10, '0c4f8f6c-f7e4-4284-8ec3-5c7533895cc6', 'WakeAcknowledged', '{"v":1,"id":"0c4f8f6c-f7e4-4284-8ec3-5c7533895cc6","stream":"plan-42d9dfa1-87f5-5d39-ba89-05456af42c7f","sequence":10,"revision":3,"type":"WakeAcknowledged","itemId":"592ed6ab-94dc-4821-a08a-8ae69c3e4cb5","at":"2026-12-25T20:40:30.519Z","actor":"release-agent","data":{"wakeId":"e9077bff-e505-476b-b00d-97ba40ce6dcf","observationSequence":2},"call":{"tool":"wait_for_wake"},"previousHash":"5859f8b2259c1e019d7cf32862551b8ca8b4ddd50534d2bc12a5215e04405f11","hash":"1f01d6a8f9dc6664890cb14640d3b82c423505d710bc4c012135377daa3b9361"}');
INSERT INTO plan_ledger.events VALUES (51, 'checkpoints', 5, '2bb37985-c2fa-487f-8413-4096b86767cc', 'CheckpointSigned', '{"v":1,"id":"2bb37985-c2fa-487f-8413-4096b86767cc","stream":"checkpoints","sequence":5,"revision":5,"type":"CheckpointSigned","at":"2026-12-25T20:40:31.500Z","actor":"cli","data":{"checkpoint":"plan-ledger/40ca7735-825a-47dd-bfd8-e386c542347d\n12\nNSyn3hyMKwrTxLEmGLCijPuzFfcYrIqMnQ+wQZd9SHA=\n\n— plan-ledger/40ca7735-825a-47dd-bfd8-e386c542347d 0iVqK3cJiS3J0ikKh8qYntsL8dxKcqaA91Ov+ncJ+d/iMcqUJmrX//pjZnEQ08YkXGZ/D2f30YgM1BvAw+C4gq9Sgg4=\n","publicKey":"plan-ledger/40ca7735-825a-47dd-bfd8-e386c542347d+d2256a2b+AX8uuFZFr1ZJN3hYR11mopc03nzIPcKah/9Pp7NtN+Ww"},"call":{"tool":"checkpoint"},"previousHash":"3e1a8bd293373f15943ce6b0c5a611bd7404db65d703290e74e7f27b346da74d","hash":"22cc787dc5ebd30a9d9e45978c2dde0be76b5c88ad1b14a9abb387248c2a05d5"}');
INSERT INTO plan_ledger.events VALUES (52, 'tokens', 6, '3d7f5464-c00f-4b5a-b74a-cb96397bfb3e', 'TokenCreated', '{"v":1,"id":"3d7f5464-c00f-4b5a-b74a-cb96397bfb3e","stream":"tokens","sequence":6,"revision":6,"type":"TokenCreated","at":"2026-12-25T20:40:29.215Z","actor":"cli","data":{"id":"d3c32d42-0b79-4a15-8814-e6e23290de5a","name":"deploy-hook","role":"hook","conversationId":"cea8b63d-a81a-5ade-a1bc-c95a6ac805ff","tokenHash":"0beccf2f312ca7e3b1eb6dee6ec6c93f9cd105d9607a592147a6f4549700ccfb"},"call":{"tool":"token create"},"previousHash":"a8124c4e76c642200c99efdc5cc94e17bdc40e35e629ac4b927a9be87b0e8274","hash":"dbf03636dfbcd7a50a3073a9c411035edfcc4e3a88c63be312b0f0f18584304b"}');
INSERT INTO plan_ledger.events VALUES (53, 'plan-42d9dfa1-87f5-5d39-ba89-05456af42c7f', 11, '5892cf43-c9eb-4cb8-9c69-c437f152d0e5', 'ItemCompleted', '{"v":1,"id":"5892cf43-c9eb-4cb8-9c69-c437f152d0e5","stream":"plan-42d9dfa1-87f5-5d39-ba89-05456af42c7f","sequence":11,"revision":4,"type":"ItemCompleted","itemId":"592ed6ab-94dc-4821-a08a-8ae69c3e4cb5","at":"2026-12-25T20:40:30.595Z","actor":"release-agent","data":{"outcome":{"status":"unsuccessful","summary":"Two checks failed"}},"call":{"tool":"update_plan_item","key":"clé-6","digest":"310a790bf8367dbfcfb199df08372b783462cc9d1d264f5a323dc415aae9c6d6"},"previousHash":"1f01d6a8f9dc6664890cb14640d3b82c423505d710bc4c012135377daa3b9361","hash":"6cf78d50f1ff33046731ccb0ecae70ef1f90f592b8deedb80878d616bf03bb8d"}');
INSERT INTO plan_ledger.events VALUES (54, 'tokens', 7, '31550055-3ad3-46d1-bf59-465896e68087', 'TokenCreated', '{"v":1,"id":"31550055-3ad3-46d1-bf59-465896e68087","stream":"tokens","sequence":7,"revision":7,"type":"TokenCreated","at":"2026-12-25T20:40:29.604Z","actor":"cli","data":{"id":"0ec62319-4787-4dcd-91c1-6d7891130792","name":"release-viewer","role":"viewer","conversationId":"cea8b63d-a81a-5ade-a1bc-c95a6ac805ff","tokenHash":"6187884194c1d0abbe78a55cf16d71bad6de4ec474df2af96bfc6f112baaec86"},"call":{"tool":"token create"},"previousHash":"dbf03636dfbcd7a50a3073a9c411035edfcc4e3a88c63be312b0f0f18584304b","hash":"1fd897c590fff5ec5ec382e3809c609166cc72d850be0e5aee6158ecec5a9a14"}');
INSERT INTO plan_ledger.events VALUES (55, 'plan-42d9dfa1-87f5-5d39-ba89-05456af42c7f', 12, '75f80dbb-f816-4f3e-8e8c-6893b888a525', 'ItemAdded', '{"v":1,"id":"75f80dbb-f816-4f3e-8e8c-6893b888a525","stream":"plan-42d9dfa1-87f5-5d39-ba89-05456af42c7f","sequence":12,"revision":5,"type":"ItemAdded","itemId":"9b2463a7-4941-4eae-8f37-6a4a4c64e3ef","at":"2026-12-25T20:40:30.640Z","actor":"release-agent","data":{"position":2,"label":"Mend the checks","completionCriteria":"Its result is recorded","parentItemId":"592ed6ab-94dc-4821-a08a-8ae69c3e4cb5"},"call":{"tool":"add_plan_item","key":"clé-7","digest":"5ecef0961408ca289b8f2801190e139efee2bab01c92923f48415478949b1a8f"},"previousHash":"6cf78d50f1ff33046731ccb0ecae70ef1f90f592b8deedb80878d616bf03bb8d","hash":"42dd742bd87c4b3cdf4d872db2bb2bb6eeb572724c4007d41b59dbc56d6ffe81"}');
INSERT INTO plan_ledger.events VALUES (56, 'plan-42d9dfa1-87f5-5d39-ba89-05456af42c7f', 13, '997d6261-b492-4e5d-a364-ad338ca964f5', 'ItemCompleted', '{"v":1,"id":"997d6261-b492-4e5d-a364-ad338ca964f5","stream":"plan-42d9dfa1-87f5-5d39-ba89-05456af42c7f","sequence":13,"revision":6,"type":"ItemCompleted","itemId":"9b2463a7-4941-4eae-8f37-6a4a4c64e3ef","at":"2026-12-25T20:40:30.672Z","actor":"release-agent","data":{"outcome":{"status":"successful"}},"call":{"tool":"update_plan_item","key":"clé-8","digest":"679de94638637a097036334a235834675447aa184f099588bd998fd59e630064"},"previousHash":"42dd742bd87c4b3cdf4d872db2bb2bb6eeb572724c4007d41b59dbc56d6ffe81","hash":"735781a0e9980bd6a87b87f6f3ba3eb56e8c2f80c9cfdfa204c12b8ce331a169"}');
INSERT INTO plan_ledger.events VALUES (57, 'plan-42d9dfa1-87f5-5d39-ba89-05456af42c7f', 14, '12ebe89a-c66a-47dd-a717-37095e08758f', 'ItemWaiting', '{"v":1,"id":"12ebe89a-c66a-47dd-a717-37095e08758f","stream":"plan-42d9dfa1-87f5-5d39-ba89-05456af42c7f","sequence":14,"revision":7,"type":"ItemWaiting","itemId":"d3e8eea1-0353-481d-b48a-975c6fb001b4","at":"2026-12-25T20:40:31.053Z","actor":"release-agent","data":{"evidence":{"externalKind":"plan","externalId":["902c955a-e910-5fa1-8e6f-e1899f2dbb4f"]},"waitReason":"waiting_for_external_event"},"call":{"tool":"update_plan_item","key":"clé-10","digest":"ee4be4cd1e28a4dfc6ebf367a056291dc63fc5c0ba871da178ad7b6094cf2108"},"previousHash":"735781a0e9980bd6a87b87f6f3ba3eb56e8c2f80c9cfdfa204c12b8ce331a169","hash":"18d74b65940b2f40c9f838a0857d9c3af399228878f3a6a4cdee63b1e3fc1cac"}');
INSERT INTO plan_ledger.events VALUES (58, 'plan-42d9dfa1-87f5-5d39-ba89-05456af42c7f', 15, 'a3f96b63-08f9-4f42-94d1-c1e1668335e1', 'WakeRaised', '{"v":1,"id":"a3f96b63-08f9-4f42-94d1-c1e1668335e1","stream":"plan-42d9dfa1-87f5-5d39-ba89-05456af42c7f","sequence":15,"revision":7,"type":"WakeRaised","itemId":"d3e8eea1-0353-481d-b48a-975c6fb001b4","at":"2026-12-25T20:40:31.068Z","actor":"ledger","data":{"id":"dfe5a133-952b-4e26-bd55-d0d11c850111","planId":"42d9dfa1-87f5-5d39-ba89-05456af42c7f","conversationId":"cea8b63d-a81a-5ade-a1bc-c95a6ac805ff","itemId":"d3e8eea1-0353-481d-b48a-975c6fb001b4","reason":"observation","at":"2026-12-25T20:40:31.068Z","message":"\"plan\" \"902c955a-e910-5fa1-8e6f-e1899f2dbb4f\" ended with the status \"cancelled\". The plan has not changed: update item 3 \"Review\" (itemId d3e8eea1-0353-481d-b48a-975c6fb001b4) yourself.","observation":{"externalKind":"plan","externalId":"902c955a-e910-5fa1-8e6f-e1899f2dbb4f","status":"cancelled","terminal":true,"data":{"title":"Review the menu","summary":"Out of time","unresolvedAttemptIds":["c1bd0953-9220-4ba3-82c9-36cdafe091b5"],"unresolvedAttempts":[{"id":"c1bd0953-9220-4ba3-82c9-36cdafe091b5","label":"Read it","outcome":{"status":"partial","summary":"Drinks only"}}]},"at":"2026-12-25T20:40:31.060Z"},"observationSequence":1},"call":{"tool":"wake"},"previousHash":"18d74b65940b2f40c9f838a0857d9c3af399228878f3a6a4cdee63b1e3fc1cac","hash":"e62a9d083e0e4ba6762b328c81f3a69487f723ee7463c8aeb13ea69b9df45413"}');
INSERT INTO plan_ledger.events VALUES (59, 'plan-42d9dfa1-87f5-5d39-ba89-05456af42c7f', 16, '049b81b4-a664-488f-9208-5af474c6082e', 'ItemCompleted', '{"v":1,"id":"049b81b4-a664-488f-9208-5af474c6082e","stream":"plan-42d9dfa1-87f5-5d39-ba89-05456af42c7f","sequence":16,"revision":8,"type":"ItemCompleted","itemId":"d3e8eea1-0353-481d-b48a-975c6fb001b4","at":"2026-12-25T20:40:31.077Z","actor":"release-agent","data":{},"previousHash":"e62a9d083e0e4ba6762b328c81f3a69487f723ee7463c8aeb13ea69b9df45413","hash":"00b8ff271bb4bfbedbb455fd3d11a6c2e272e576aed5e076a00511cb91ec099b"}');
INSERT INTO plan_ledger.events VALUES (60, 'plan-42d9dfa1-87f5-5d39-ba89-05456af42c7f', 17, '7dbcf950-e6a0-40e0-82e9-f901e3697238', 'ItemBlocked', '{"v":1,"id":"7dbcf950-e6a0-40e0-82e9-f901e3697238","stream":"plan-42d9dfa1-87f5-5d39-ba89-05456af42c7f","sequence":17,"revision":8,"type":"ItemBlocked","itemId":"90582cd9-60df-45fe-819f-3a5621feb11d","at":"2026-12-25T20:40:31.077Z","actor":"release-agent","data":{},"call":{"tool":"update_plan_items","key":"clé-12","digest":"1631259ff11f4a39d4da47a296d62011b3b8c16ec1b046000b1c4c7973ce83a9"},"previousHash":"00b8ff271bb4bfbedbb455fd3d11a6c2e272e576aed5e076a00511cb91ec099b","hash":"650db66b80e37502555c289970475cd7d204f23e0a42283679fa57bcc35daf33"}');
INSERT INTO plan_ledger.events VALUES (61, 'plan-42d9dfa1-87f5-5d39-ba89-05456af42c7f', 18, '654b498e-2f66-418d-b933-2c9bbfa0b696', 'ItemReset', '{"v":1,"id":"654b498e-2f66-418d-b933-2c9bbfa0b696","stream":"plan-42d9dfa1-87f5-5d39-ba89-05456af42c7f","sequence":18,"revision":9,"type":"ItemReset","itemId":"90582cd9-60df-45fe-819f-3a5621feb11d","at":"2026-12-25T20:40:31.082Z","actor":"release-agent","data":{},"call":{"tool":"update_plan_item","key":"clé-13","digest":"62af21197aca6a421c3ca97ffe7b828b153ca0835517b9f4ad0a6155b4f84388"},"previousHash":"650db66b80e37502555c289970475cd7d204f23e0a42283679fa57bcc35daf33","hash":"e15029999a708fab63e7f4584b3fc664bd070ba0130fc0d4c2857bcfd9d1beb7"}');
INSERT INTO plan_ledger.events VALUES (62, 'plan-42d9dfa1-87f5-5d39-ba89-05456af42c7f', 19, 'd5f18e1c-07d5-40eb-be0b-7889327db2eb', 'ItemEdited', '{"v":1,"id":"d5f18e1c-07d5-40eb-be0b-7889327db2eb","stream":"plan-42d9dfa1-87f5-5d39-ba89-05456af42c7f","sequence":19,"revision":10,"type":"ItemEdited","itemId":"90582cd9-60df-45fe-819f-3a5621feb11d","at":"2026-12-25T20:40:31.086Z","actor":"release-agent","data":{"label":"Translate into 日本語","evidence":{"pages":2}},"call":{"tool":"update_plan_item","key":"clé-14","digest":"0a5822117242082273bd9265ffd958ee2775305ad19ffd88ad8166dc654d7959"},"previousHash":"e15029999a708fab63e7f4584b3fc664bd070ba0130fc0d4c2857bcfd9d1beb7","hash":"f0e830604f2380255f2c87b8eb45fce71edb95921a79455a82258d7781375156"}');
INSERT INTO plan_ledger.events VALUES (63, 'plan-42d9dfa1-87f5-5d39-ba89-05456af42c7f', 20, 'ae5f8b26-b253-4609-a1ae-ad8937157a7a', 'ItemMoved', '{"v":1,"id":"ae5f8b26-b253-4609-a1ae-ad8937157a7a","stream":"plan-42d9dfa1-87f5-5d39-ba89-05456af42c7f","sequence":20,"revision":11,"type":"ItemMoved","itemId":"1d1d5cc7-5193-4151-b7de-82801e1e7620","at":"2026-12-25T20:40:31.089Z","actor":"release-agent","data":{"position":5},"call":{"tool":"update_plan_item","key":"clé-15","digest":"9efd59e547710be631c49c03c0fbb8fd5f57053a682651b38d2861e8ae01685b"},"previousHash":"f0e830604f2380255f2c87b8eb45fce71edb95921a79455a82258d7781375156","hash":"b91c8310804d114f4908d97f15ad1676875d50367cc716111e1e36230512228b"}');
INSERT INTO plan_ledger.events VALUES (64, 'plan-42d9dfa1-87f5-5d39-ba89-05456af42c7f', 21, '5d22a9c3-bf0c-431b-962f-0b094a516ac5', 'ItemRemoved', '{"v":1,"id":"5d22a9c3-bf0c-431b-962f-0b094a516ac5","stream":"plan-42d9dfa1-87f5-5d39-ba89-05456af42c7f","sequence":21,"revision":12,"type":"ItemRemoved","itemId":"73a9ce16-2ab7-4466-a11f-74b909841dfc","at":"2026-12-25T20:40:31.093Z","actor":"release-agent","data":{},"call":{"tool":"update_plan_item","key":"clé-16","digest":"a4fa09a98a50f43a97f5513c38d84bd06ae1189d3b8c2ed5852a4ad4d592caa9"},"previousHash":"b91c8310804d114f4908d97f15ad1676875d50367cc716111e1e36230512228b","hash":"b6a453ffab1d006c217d19343dfc443855577de1e74f2da0173d616bc8ce922b"}');
INSERT INTO plan_ledger.events VALUES (65, 'plan-42d9dfa1-87f5-5d39-ba89-05456af42c7f', 22, 'ef6ab58f-0649-4818-b6e9-1b9c52e74365', 'ItemSkipped', '{"v":1,"id":"ef6ab58f-0649-4818-b6e9-1b9c52e74365","stream":"plan-42d9dfa1-87f5-5d39-ba89-05456af42c7f","sequence":22,"revision":13,"type":"ItemSkipped","itemId":"90582cd9-60df-45fe-819f-3a5621feb11d","at":"2026-12-25T20:40:31.099Z","actor":"release-agent","data":{},"previousHash":"b6a453ffab1d006c217d19343dfc443855577de1e74f2da0173d616bc8ce922b","hash":"cd52d435e91f3f381d501cb757622e9f85fb8748d5d4aff93878c8c9fd33c78f"}');
INSERT INTO plan_ledger.events VALUES (66, 'plan-42d9dfa1-87f5-5d39-ba89-05456af42c7f', 23, '748a787e-f216-4fb2-aff9-0650a041ef4a', 'ItemCompleted', '{"v":1,"id":"748a787e-f216-4fb2-aff9-0650a041ef4a","stream":"plan-42d9dfa1-87f5-5d39-ba89-05456af42c7f","sequence":23,"revision":13,"type":"ItemCompleted","itemId":"1d1d5cc7-5193-4151-b7de-82801e1e7620","at":"2026-12-25T20:40:31.099Z","actor":"release-agent","data":{},"previousHash":"cd52d435e91f3f381d501cb757622e9f85fb8748d5d4aff93878c8c9fd33c78f","hash":"e0a8530c792e1b897ed2d1832dd4ccb4b276bc6bed767e783eb699f7ff0e9c21"}');
INSERT INTO plan_ledger.events VALUES (67, 'plan-42d9dfa1-87f5-5d39-ba89-05456af42c7f', 24, '24326dc6-261a-4b2c-b7d2-e71f35388337', 'ItemAdded', '{"v":1,"id":"24326dc6-261a-4b2c-b7d2-e71f35388337","stream":"plan-42d9dfa1-87f5-5d39-ba89-05456af42c7f","sequence":24,"revision":13,"type":"ItemAdded","itemId":"70122248-bb54-4ddb-814a-8041002fae26","at":"2026-12-25T20:40:31.099Z","actor":"release-agent","data":{"position":6,"label":"Archive","completionCriteria":"Its result is recorded","dependsOnItemIds":["592ed6ab-94dc-4821-a08a-8ae69c3e4cb5","d3e8eea1-0353-481d-b48a-975c6fb001b4"]},"previousHash":"e0a8530c792e1b897ed2d1832dd4ccb4b276bc6bed767e783eb699f7ff0e9c21","hash":"b115d8f5707d1f6e83c32b4580814baa9c79754a001098cfb77525bd949b48f5"}');
INSERT INTO plan_ledger.events VALUES (68, 'plan-42d9dfa1-87f5-5d39-ba89-05456af42c7f', 25, '6a697632-7464-4b6a-bb26-7bc560060bb2', 'ItemCompleted', '{"v":1,"id":"6a697632-7464-4b6a-bb26-7bc560060bb2","stream":"plan-42d9dfa1-87f5-5d39-ba89-05456af42c7f","sequence":25,"revision":13,"type":"ItemCompleted","itemId":"70122248-bb54-4ddb-814a-8041002fae26","at":"2026-12-25T20:40:31.099Z","actor":"release-agent","data":{},"call":{"tool":"replace_plan_items","key":"clé-17","digest":"0aac7135efe77b195ad4cec490f5042fe0f40783aed44c2b344c315d13cf1877"},"previousHash":"b115d8f5707d1f6e83c32b4580814baa9c79754a001098cfb77525bd949b48f5","hash":"4794919f6db062e2612b54e0dea09212ae481df4b98f0c709bcd6270daea30ca"}');
INSERT INTO plan_ledger.events VALUES (69, 'plan-42d9dfa1-87f5-5d39-ba89-05456af42c7f', 26, 'b346e412-b1aa-4583-b98e-f5b125d50862', 'PlanClosed', '{"v":1,"id":"b346e412-b1aa-4583-b98e-f5b125d50862","stream":"plan-42d9dfa1-87f5-5d39-ba89-05456af42c7f","sequence":26,"revision":14,"type":"PlanClosed","at":"2026-12-25T20:40:31.103Z","actor":"release-agent","data":{"status":"completed","summary":"Shipped ✓"},"call":{"tool":"close_plan","key":"clé-18","digest":"a193c37856704d089aea13bb9476fafbf8cd94ec243f75ef2f7600b8a20cce5a"},"previousHash":"4794919f6db062e2612b54e0dea09212ae481df4b98f0c709bcd6270daea30ca","hash":"bd8b2ac58bdfaac2083b6b47220657ab8748150652f9ded03d06582e44637f57"}');


INSERT INTO plan_ledger.feed_head VALUES (69);


INSERT INTO plan_ledger.item_plans VALUES ('592ed6ab-94dc-4821-a08a-8ae69c3e4cb5', '42d9dfa1-87f5-5d39-ba89-05456af42c7f');
INSERT INTO plan_ledger.item_plans VALUES ('d3e8eea1-0353-481d-b48a-975c6fb001b4', '42d9dfa1-87f5-5d39-ba89-05456af42c7f');
INSERT INTO plan_ledger.item_plans VALUES ('90582cd9-60df-45fe-819f-3a5621feb11d', '42d9dfa1-87f5-5d39-ba89-05456af42c7f');
INSERT INTO plan_ledger.item_plans VALUES ('73a9ce16-2ab7-4466-a11f-74b909841dfc', '42d9dfa1-87f5-5d39-ba89-05456af42c7f');
INSERT INTO plan_ledger.item_plans VALUES ('1d1d5cc7-5193-4151-b7de-82801e1e7620', '42d9dfa1-87f5-5d39-ba89-05456af42c7f');
INSERT INTO plan_ledger.item_plans VALUES ('c1bd0953-9220-4ba3-82c9-36cdafe091b5', '902c955a-e910-5fa1-8e6f-e1899f2dbb4f');
INSERT INTO plan_ledger.item_plans VALUES ('119e304f-85f9-46af-9dfa-07913a406c63', 'f21d1546-0c24-568e-99a8-62b6b30c1df7');
INSERT INTO plan_ledger.item_plans VALUES ('3bf17826-a7b4-48ab-bdba-9a352a7d679f', 'f21d1546-0c24-568e-99a8-62b6b30c1df7');
INSERT INTO plan_ledger.item_plans VALUES ('37776ee3-bdc3-47ba-bb17-29a83a994693', '15f18dd2-d649-525c-99de-526a4e1b7895');
INSERT INTO plan_ledger.item_plans VALUES ('e31e4b27-13f0-44f5-9a89-8b755395c2bd', '73a7283e-44d4-59f0-b51e-f7c1140d528b');
INSERT INTO plan_ledger.item_plans VALUES ('1840cdc1-2055-401c-8cbd-444b013eb134', '73a7283e-44d4-59f0-b51e-f7c1140d528b');
INSERT INTO plan_ledger.item_plans VALUES ('05d8ac61-05f7-4c97-be97-5710e0b201fa', '7777870a-1edf-5365-9ee2-9143511bf7b0');
INSERT INTO plan_ledger.item_plans VALUES ('9efabfc1-db2d-4bd4-8af3-9afbc3d4b22f', '7777870a-1edf-5365-9ee2-9143511bf7b0');
INSERT INTO plan_ledger.item_plans VALUES ('5504910a-166e-4b30-8dee-46f5823d992d', '5892a733-a52b-5274-9066-60c0e1872888');
INSERT INTO plan_ledger.item_plans VALUES ('51715d7c-657e-41dc-b058-07caf62aa311', '5892a733-a52b-5274-9066-60c0e1872888');
INSERT INTO plan_ledger.item_plans VALUES ('9b2463a7-4941-4eae-8f37-6a4a4c64e3ef', '42d9dfa1-87f5-5d39-ba89-05456af42c7f');
INSERT INTO plan_ledger.item_plans VALUES ('70122248-bb54-4ddb-814a-8041002fae26', '42d9dfa1-87f5-5d39-ba89-05456af42c7f');


INSERT INTO plan_ledger.plan_ledger_format VALUES (1);


INSERT INTO plan_ledger.plan_scopes VALUES ('cea8b63d-a81a-5ade-a1bc-c95a6ac805ff', '42d9dfa1-87f5-5d39-ba89-05456af42c7f');
INSERT INTO plan_ledger.plan_scopes VALUES ('50f80e13-2a0f-5367-997d-1f0e4ff5fa45', '902c955a-e910-5fa1-8e6f-e1899f2dbb4f');
INSERT INTO plan_ledger.plan_scopes VALUES ('cea8b63d-a81a-5ade-a1bc-c95a6ac805ff', '902c955a-e910-5fa1-8e6f-e1899f2dbb4f');
INSERT INTO plan_ledger.plan_scopes VALUES ('cea8b63d-a81a-5ade-a1bc-c95a6ac805ff', 'f21d1546-0c24-568e-99a8-62b6b30c1df7');
INSERT INTO plan_ledger.plan_scopes VALUES ('2505fab5-12c5-5a1b-8746-05eae3533b11', '15f18dd2-d649-525c-99de-526a4e1b7895');
INSERT INTO plan_ledger.plan_scopes VALUES ('2505fab5-12c5-5a1b-8746-05eae3533b11', '73a7283e-44d4-59f0-b51e-f7c1140d528b');
INSERT INTO plan_ledger.plan_scopes VALUES ('80a68235-9398-5829-9d25-0e2bdfe66a80', '7777870a-1edf-5365-9ee2-9143511bf7b0');
INSERT INTO plan_ledger.plan_scopes VALUES ('c3b8ee9a-654c-5508-bf5b-1a7e060b1188', '5892a733-a52b-5274-9066-60c0e1872888');


INSERT INTO plan_ledger.plan_texts VALUES ('42d9dfa1-87f5-5d39-ba89-05456af42c7f', 'release the café menu — 検証 🚀
run the checks
mend the checks
review
translate into 日本語
announce
archive', '{"id":"42d9dfa1-87f5-5d39-ba89-05456af42c7f","conversationId":"cea8b63d-a81a-5ade-a1bc-c95a6ac805ff","title":"Release the café menu — 検証 🚀","status":"completed","revision":14,"createdAt":"2026-12-25T20:40:30.407Z","updatedAt":"2026-12-25T20:40:31.103Z","summary":"Shipped ✓","progress":{"total":6,"resolved":6,"completed":4,"attempts":1,"blocked":0,"skipped":1},"currentItem":null,"unresolvedAttemptIds":[],"lastChange":{"at":"2026-12-25T20:40:31.103Z","actor":"release-agent"}}');
INSERT INTO plan_ledger.plan_texts VALUES ('902c955a-e910-5fa1-8e6f-e1899f2dbb4f', 'review the menu
read it', '{"id":"902c955a-e910-5fa1-8e6f-e1899f2dbb4f","conversationId":"50f80e13-2a0f-5367-997d-1f0e4ff5fa45","title":"Review the menu","status":"cancelled","revision":2,"createdAt":"2026-12-25T20:40:31.045Z","updatedAt":"2026-12-25T20:40:31.060Z","summary":"Out of time","parent":{"planId":"42d9dfa1-87f5-5d39-ba89-05456af42c7f","itemId":"d3e8eea1-0353-481d-b48a-975c6fb001b4"},"progress":{"total":1,"resolved":1,"completed":0,"attempts":1,"blocked":0,"skipped":0},"currentItem":null,"unresolvedAttemptIds":["c1bd0953-9220-4ba3-82c9-36cdafe091b5"],"lastChange":{"at":"2026-12-25T20:40:31.060Z","actor":"release-agent"}}');
INSERT INTO plan_ledger.plan_texts VALUES ('f21d1546-0c24-568e-99a8-62b6b30c1df7', 'deploy
wait
carry on', '{"id":"f21d1546-0c24-568e-99a8-62b6b30c1df7","conversationId":"cea8b63d-a81a-5ade-a1bc-c95a6ac805ff","title":"Deploy","status":"active","revision":1,"createdAt":"2026-12-25T20:40:31.107Z","updatedAt":"2026-12-25T20:40:31.107Z","progress":{"total":2,"resolved":0,"completed":0,"attempts":0,"blocked":0,"skipped":0},"currentItem":{"id":"119e304f-85f9-46af-9dfa-07913a406c63","position":1,"label":"Wait","status":"waiting","touchedAt":"2026-12-25T20:40:31.107Z"},"wait":{"itemId":"119e304f-85f9-46af-9dfa-07913a406c63","reason":"waiting_for_external_event","since":"2026-12-25T20:40:31.107Z","externalKind":"deployment","externalId":"eu-1","wokenBy":["observation"]},"unresolvedAttemptIds":[],"lastChange":{"at":"2026-12-25T20:40:31.107Z","actor":"release-agent"}}');
INSERT INTO plan_ledger.plan_texts VALUES ('15f18dd2-d649-525c-99de-526a4e1b7895', 'makes way
finish', '{"id":"15f18dd2-d649-525c-99de-526a4e1b7895","conversationId":"2505fab5-12c5-5a1b-8746-05eae3533b11","title":"Makes way","status":"completed","revision":2,"createdAt":"2026-12-25T20:40:31.114Z","updatedAt":"2026-12-25T20:40:31.122Z","progress":{"total":1,"resolved":1,"completed":1,"attempts":0,"blocked":0,"skipped":0},"currentItem":null,"unresolvedAttemptIds":[],"lastChange":{"at":"2026-12-25T20:40:31.122Z","actor":"release-agent"}}');
INSERT INTO plan_ledger.plan_texts VALUES ('73a7283e-44d4-59f0-b51e-f7c1140d528b', 'ask
wait
carry on', '{"id":"73a7283e-44d4-59f0-b51e-f7c1140d528b","conversationId":"2505fab5-12c5-5a1b-8746-05eae3533b11","title":"Ask","status":"active","revision":1,"createdAt":"2026-12-25T20:40:31.123Z","updatedAt":"2026-12-25T20:40:31.123Z","progress":{"total":2,"resolved":0,"completed":0,"attempts":0,"blocked":0,"skipped":0},"currentItem":{"id":"e31e4b27-13f0-44f5-9a89-8b755395c2bd","position":1,"label":"Wait","status":"waiting","touchedAt":"2026-12-25T20:40:31.123Z"},"wait":{"itemId":"e31e4b27-13f0-44f5-9a89-8b755395c2bd","reason":"waiting_for_user","since":"2026-12-25T20:40:31.123Z","wokenBy":["user_reply"]},"unresolvedAttemptIds":[],"lastChange":{"at":"2026-12-25T20:40:31.123Z","actor":"release-agent"}}');
INSERT INTO plan_ledger.plan_texts VALUES ('7777870a-1edf-5365-9ee2-9143511bf7b0', 'overdue
wait
carry on', '{"id":"7777870a-1edf-5365-9ee2-9143511bf7b0","conversationId":"80a68235-9398-5829-9d25-0e2bdfe66a80","title":"Overdue","status":"active","revision":1,"createdAt":"2026-12-25T20:40:31.133Z","updatedAt":"2026-12-25T20:40:31.133Z","progress":{"total":2,"resolved":0,"completed":0,"attempts":0,"blocked":0,"skipped":0},"currentItem":{"id":"05d8ac61-05f7-4c97-be97-5710e0b201fa","position":1,"label":"Wait","status":"waiting","touchedAt":"2026-12-25T20:40:31.133Z"},"wait":{"itemId":"05d8ac61-05f7-4c97-be97-5710e0b201fa","reason":"waiting_for_external_event","since":"2026-12-25T20:40:31.133Z","until":"2000-01-01T00:00:00Z","externalKind":"ci_run","externalId":4813,"wokenBy":["deadline"]},"unresolvedAttemptIds":[],"lastChange":{"at":"2026-12-25T20:40:31.133Z","actor":"release-agent"}}');
INSERT INTO plan_ledger.plan_texts VALUES ('5892a733-a52b-5274-9066-60c0e1872888', 'back up
wait
carry on', '{"id":"5892a733-a52b-5274-9066-60c0e1872888","conversationId":"c3b8ee9a-654c-5508-bf5b-1a7e060b1188","title":"Back up","status":"active","revision":1,"createdAt":"2026-12-25T20:40:31.196Z","updatedAt":"2026-12-25T20:40:31.196Z","progress":{"total":2,"resolved":0,"completed":0,"attempts":0,"blocked":0,"skipped":0},"currentItem":{"id":"5504910a-166e-4b30-8dee-46f5823d992d","position":1,"label":"Wait","status":"waiting","touchedAt":"2026-12-25T20:40:31.196Z"},"wait":{"itemId":"5504910a-166e-4b30-8dee-46f5823d992d","reason":"waiting_for_external_event","since":"2026-12-25T20:40:31.196Z","externalKind":"backup","externalId":"weekly-7"},"unresolvedAttemptIds":[],"lastChange":{"at":"2026-12-25T20:40:31.196Z","actor":"release-agent"}}');


INSERT INTO plan_ledger.plans VALUES ('42d9dfa1-87f5-5d39-ba89-05456af42c7f', 'completed', 'cea8b63d-a81a-5ade-a1bc-c95a6ac805ff', NULL, '"release-agent"', NULL, 1798231231103, NULL, 0.187, NULL, NULL, NULL, NULL, NULL, NULL, 1, 0, 1, 3, 2, 0, 0, 0, 0, 0, 0);
INSERT INTO plan_ledger.plans VALUES ('902c955a-e910-5fa1-8e6f-e1899f2dbb4f', 'cancelled', '50f80e13-2a0f-5367-997d-1f0e4ff5fa45', '42d9dfa1-87f5-5d39-ba89-05456af42c7f', '"release-agent"', NULL, 1798231231060, NULL, 0, NULL, NULL, NULL, NULL, NULL, NULL, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0);
INSERT INTO plan_ledger.plans VALUES ('f21d1546-0c24-568e-99a8-62b6b30c1df7', 'active', 'cea8b63d-a81a-5ade-a1bc-c95a6ac805ff', NULL, '"release-agent"', 'waiting_for_external_event', 1798231231107, 1798231231107, 0, NULL, NULL, NULL, NULL, NULL, NULL, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0);
INSERT INTO plan_ledger.plans VALUES ('15f18dd2-d649-525c-99de-526a4e1b7895', 'completed', '2505fab5-12c5-5a1b-8746-05eae3533b11', NULL, '"release-agent"', NULL, 1798231231122, NULL, 0, NULL, NULL, NULL, NULL, NULL, NULL, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0);
INSERT INTO plan_ledger.plans VALUES ('73a7283e-44d4-59f0-b51e-f7c1140d528b', 'active', '2505fab5-12c5-5a1b-8746-05eae3533b11', NULL, '"release-agent"', 'waiting_for_user', 1798231231123, 1798231231123, 0, NULL, NULL, NULL, NULL, NULL, NULL, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0);
INSERT INTO plan_ledger.plans VALUES ('7777870a-1edf-5365-9ee2-9143511bf7b0', 'active', '80a68235-9398-5829-9d25-0e2bdfe66a80', NULL, '"release-agent"', 'waiting_for_external_event', 1798231231133, 1798231231133, 0, NULL, 946684800000, NULL, NULL, NULL, 946684800000, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0);
INSERT INTO plan_ledger.plans VALUES ('5892a733-a52b-5274-9066-60c0e1872888', 'active', 'c3b8ee9a-654c-5508-bf5b-1a7e060b1188', NULL, '"release-agent"', 'waiting_for_external_event', 1798231231196, 1798231231196, 0, NULL, NULL, NULL, NULL, NULL, NULL, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0);


INSERT INTO plan_ledger.projection_cursors VALUES ('plans', 1, '69.bjRKfVHczQJX0YVf');
INSERT INTO plan_ledger.projection_cursors VALUES ('deliveries', 1, '69.bjRKfVHczQJX0YVf');
INSERT INTO plan_ledger.projection_cursors VALUES ('waits', 1, '69.bjRKfVHczQJX0YVf');
INSERT INTO plan_ledger.projection_cursors VALUES ('items', 1, '69.bjRKfVHczQJX0YVf');


INSERT INTO plan_ledger.waits VALUES ('f21d1546-0c24-568e-99a8-62b6b30c1df7', 'observations-63c22720-9f36-5450-9918-e756a8f51bed', NULL);
INSERT INTO plan_ledger.waits VALUES ('7777870a-1edf-5365-9ee2-9143511bf7b0', 'observations-702c6a68-3ffd-5690-8bff-9cbd37d60f2b', NULL);
INSERT INTO plan_ledger.waits VALUES ('5892a733-a52b-5274-9066-60c0e1872888', 'observations-4493f171-4944-524a-8f5b-34d4c1b523f1', NULL);


ALTER TABLE ONLY plan_ledger.deliveries
    ADD CONSTRAINT deliveries_pkey PRIMARY KEY (wake_id);


ALTER TABLE ONLY plan_ledger.events
    ADD CONSTRAINT events_pkey PRIMARY KEY ("position");


ALTER TABLE ONLY plan_ledger.events
    ADD CONSTRAINT events_stream_sequence_key UNIQUE (stream, sequence);


ALTER TABLE ONLY plan_ledger.item_plans
    ADD CONSTRAINT item_plans_pkey PRIMARY KEY (item_id);


ALTER TABLE ONLY plan_ledger.plan_scopes
    ADD CONSTRAINT plan_scopes_key PRIMARY KEY (scope, plan_id);


ALTER TABLE ONLY plan_ledger.plan_texts
    ADD CONSTRAINT plan_texts_pkey PRIMARY KEY (plan_id);


ALTER TABLE ONLY plan_ledger.plans
    ADD CONSTRAINT plans_pkey PRIMARY KEY (plan_id);


ALTER TABLE ONLY plan_ledger.projection_cursors
    ADD CONSTRAINT projection_cursors_pkey PRIMARY KEY (name);


CREATE INDEX deliveries_by_due ON plan_ledger.deliveries USING btree (due_ms);


CREATE INDEX plans_by_any_from_ms ON plan_ledger.plans USING btree (updated_ms, plan_id) WHERE (any_from_ms IS NOT NULL);


CREATE INDEX plans_by_attempts_from_ms ON plan_ledger.plans USING btree (updated_ms, plan_id) WHERE (attempts_from_ms IS NOT NULL);


CREATE INDEX plans_by_blocked_from_ms ON plan_ledger.plans USING btree (updated_ms, plan_id) WHERE (blocked_from_ms IS NOT NULL);


CREATE INDEX plans_by_change ON plan_ledger.plans USING btree (updated_ms, plan_id);


CREATE INDEX plans_by_conversation_id ON plan_ledger.plans USING btree (conversation_id, updated_ms, plan_id);


CREATE INDEX plans_by_overdue_from_ms ON plan_ledger.plans USING btree (updated_ms, plan_id) WHERE (overdue_from_ms IS NOT NULL);


CREATE INDEX plans_by_parent_plan_id ON plan_ledger.plans USING btree (parent_plan_id, updated_ms, plan_id) WHERE (parent_plan_id IS NOT NULL);


CREATE INDEX plans_by_reply_from_ms ON plan_ledger.plans USING btree (updated_ms, plan_id) WHERE (reply_from_ms IS NOT NULL);


CREATE INDEX plans_by_stale_from_ms ON plan_ledger.plans USING btree (updated_ms, plan_id) WHERE (stale_from_ms IS NOT NULL);


CREATE INDEX plans_by_status ON plan_ledger.plans USING btree (status, updated_ms, plan_id);


CREATE INDEX plans_by_wait_reason ON plan_ledger.plans USING btree (wait_reason, updated_ms, plan_id) WHERE (wait_reason IS NOT NULL);


CREATE INDEX waits_by_due_ms ON plan_ledger.waits USING btree (due_ms);


CREATE INDEX waits_by_plan_id ON plan_ledger.waits USING btree (plan_id);


CREATE INDEX waits_by_stream ON plan_ledger.waits USING btree (stream);


