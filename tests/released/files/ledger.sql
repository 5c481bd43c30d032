BEGIN TRANSACTION;
CREATE TABLE bets (
            id INTEGER PRIMARY KEY AUTOINCREMENT, recorded_at TEXT NOT NULL, league TEXT,
            date TEXT NOT NULL, home TEXT NOT NULL, away TEXT NOT NULL, game_number INTEGER NOT NULL,
            market TEXT NOT NULL, side TEXT NOT NULL, line REAL, price REAL NOT NULL, stake REAL NOT NULL,
            book TEXT, note TEXT, result TEXT, closing_line REAL, p_close REAL, ruling TEXT, source TEXT
        );
INSERT INTO "bets" VALUES(1,'2025-10-12T16:00:00.000000+00:00','nfl','2025-10-12','KC','LA',1,'moneyline','home',NULL,-150.0,11.0,'North',NULL,'won',NULL,6.1481481481481470297e-01,NULL,'{"source": "nfl", "league": null, "columns": null}');
INSERT INTO "bets" VALUES(2,'2025-10-12T16:00:00.000000+00:00','nfl','2025-10-12','KC','LA',1,'spread','away',3.5,-110.0,11.0,'North',NULL,'lost',3.5,0.5,NULL,'{"source": "nfl", "league": null, "columns": null}');
INSERT INTO "bets" VALUES(3,'2025-10-12T16:00:00.000000+00:00','nfl','2025-10-12','KC','LA',1,'total','over',44.0,-110.0,11.0,'North',NULL,'won',44.0,0.5,NULL,'{"source": "nfl", "league": null, "columns": null}');
INSERT INTO "bets" VALUES(4,'2025-10-12T16:00:00.000000+00:00','nfl','2025-10-12','KC','LA',1,'total','under',41.5,-110.0,11.0,'North',NULL,'lost',44.0,NULL,NULL,'{"source": "nfl", "league": null, "columns": null}');
INSERT INTO "bets" VALUES(5,'2025-10-12T16:00:00.000000+00:00','nfl','2025-10-12','KC','LA',1,'spread','away',7.0,-110.0,11.0,'North',NULL,'push',3.5,NULL,NULL,'{"source": "nfl", "league": null, "columns": null}');
INSERT INTO "bets" VALUES(6,'2025-10-12T16:00:00.000000+00:00','nfl','2025-10-12','WAS','DET',1,'moneyline','away',NULL,-116.203127162,5.0,NULL,'Café, "late" news','lost',NULL,0.417391304347826,'won','{"source": "nfl", "league": null, "columns": null}');
INSERT INTO "bets" VALUES(7,'2025-10-12T16:00:00.000000+00:00','nfl','2025-10-12','WAS','DET',1,'spread','home',-3.5,-116.203127162,5.0,NULL,'Café, "late" news','won',-3.5,0.5,'void','{"source": "nfl", "league": null, "columns": null}');
INSERT INTO "bets" VALUES(8,'2025-10-12T16:00:00.000000+00:00','nfl','2025-10-12','WAS','DET',1,'total','over',44.0,-116.203127162,5.0,NULL,'Café, "late" news','lost',44.0,0.5,'lost','{"source": "nfl", "league": null, "columns": null}');
INSERT INTO "bets" VALUES(9,'2025-10-12T16:00:00.000000+00:00','nfl','2025-10-19','LA','WAS',1,'moneyline','home',NULL,-109.89010989,20.0,'South',NULL,NULL,NULL,NULL,NULL,'{"source": "nfl", "league": null, "columns": null}');
INSERT INTO "bets" VALUES(10,'2025-10-12T16:00:00.000000+00:00','nfl','2025-10-19','LA','WAS',1,'spread','away',2.5,-109.89010989,20.0,'South',NULL,NULL,NULL,NULL,NULL,'{"source": "nfl", "league": null, "columns": null}');
INSERT INTO "bets" VALUES(11,'2025-10-12T16:00:00.000000+00:00','nfl','2025-10-19','LA','WAS',1,'total','under',47.5,-109.89010989,20.0,'South',NULL,NULL,NULL,NULL,NULL,'{"source": "nfl", "league": null, "columns": null}');
INSERT INTO "bets" VALUES(12,'2026-04-10T16:00:00.000000+00:00','mlb','2026-04-10','ATH','BOS',1,'moneyline','home',NULL,120.0,10.0,NULL,NULL,'void',NULL,NULL,NULL,'{"source": "mlb", "league": null, "columns": null}');
INSERT INTO "bets" VALUES(13,'2026-04-10T16:00:00.000000+00:00','mlb','2026-04-10','ATH','BOS',1,'spread','away',1.5,120.0,10.0,NULL,NULL,'void',NULL,NULL,NULL,'{"source": "mlb", "league": null, "columns": null}');
INSERT INTO "bets" VALUES(14,'2026-04-10T16:00:00.000000+00:00','mlb','2026-04-10','ATH','BOS',1,'total','over',8.5,120.0,10.0,NULL,NULL,'void',NULL,NULL,NULL,'{"source": "mlb", "league": null, "columns": null}');
INSERT INTO "bets" VALUES(15,'2026-04-10T16:00:00.000000+00:00','mlb','2026-04-10','NYY','CHW',1,'moneyline','home',NULL,-145.0,29.0,'fanduel',NULL,'lost',NULL,0.582608695652174,NULL,'{"source": "mlb", "league": null, "columns": null}');
INSERT INTO "bets" VALUES(16,'2026-04-10T16:00:00.000000+00:00','mlb','2026-04-10','NYY','CHW',2,'moneyline','home',NULL,-145.0,29.0,'fanduel',NULL,'won',NULL,0.582608695652174,NULL,'{"source": "mlb", "league": null, "columns": null}');
INSERT INTO "bets" VALUES(17,'2025-11-14T12:00:00.000000+00:00',NULL,'2025-08-09','Wanderers','Rovers',1,'moneyline_3way','draw',NULL,230.0,2.0,NULL,NULL,'lost',NULL,2.89401824320766332121e-01,NULL,'{"source": ["club.csv"], "league": null, "columns": null}');
INSERT INTO "bets" VALUES(18,'2025-11-14T12:00:00.000000+00:00',NULL,'2025-08-16','United','Wanderers',1,'moneyline_3way','home',NULL,230.0,2.0,NULL,NULL,'won',NULL,4.01852633219633326167e-01,NULL,'{"source": ["club.csv"], "league": null, "columns": null}');
INSERT INTO "bets" VALUES(19,'2025-11-14T12:00:00.000000+00:00',NULL,'2025-08-23','Rovers','Athletic',1,'moneyline_3way','away',NULL,230.0,2.0,NULL,NULL,'lost',NULL,3.08745542459600341711e-01,NULL,'{"source": ["club.csv"], "league": null, "columns": null}');
INSERT INTO "bets" VALUES(20,'2025-11-14T12:00:00.000000+00:00',NULL,'2025-08-30','Wanderers','Rovers',1,'moneyline_3way','away',NULL,230.0,2.0,NULL,NULL,'lost',NULL,3.08745542459600341711e-01,'push','{"source": ["club.csv"], "league": null, "columns": null}');
INSERT INTO "bets" VALUES(21,'2025-11-14T12:00:00.000000+00:00',NULL,'2025-11-15','Wanderers','Athletic',1,'moneyline_3way','draw',NULL,230.0,2.0,NULL,NULL,NULL,NULL,NULL,NULL,'{"source": ["club.csv"], "league": null, "columns": null}');
INSERT INTO "bets" VALUES(22,'2025-11-14T12:00:00.000000+00:00',NULL,'2025-10-04','Rovers','Wanderers',1,'moneyline_3way','home',NULL,140.0,2.0,NULL,NULL,'void',NULL,NULL,NULL,'{"source": ["club.csv"], "league": null, "columns": null}');
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('bets',23);
COMMIT;
PRAGMA user_version = 1;
