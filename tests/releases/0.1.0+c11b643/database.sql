BEGIN TRANSACTION;
CREATE TABLE "accounts_apitoken" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "name" varchar(100) NOT NULL, "digest" varchar(64) NOT NULL UNIQUE, "ending" varchar(4) NOT NULL, "read_only" bool NOT NULL, "created_at" datetime NOT NULL, "last_used_at" datetime NULL, "user_id" bigint NOT NULL REFERENCES "accounts_user" ("id") DEFERRABLE INITIALLY DEFERRED);
INSERT INTO "accounts_apitoken" VALUES(1,'Release script','193c07d8678f486bdf6da3165d6239b071336d1e94668c58faf269cd416327db','855c',0,'2027-01-02 17:46:36.232052','2027-01-02 17:46:36.387460',1);
INSERT INTO "accounts_apitoken" VALUES(2,'Release script','3bd920ebd226e4885b4d236bc1ffa12a37a36ce233a300d40363cbc16d685bb6','2502',0,'2027-01-02 17:46:36.573878','2027-01-02 17:46:36.790858',2);
CREATE TABLE "accounts_invite" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "note" varchar(100) NOT NULL, "role" varchar(10) NOT NULL, "digest" varchar(64) NOT NULL UNIQUE, "expires_at" datetime NOT NULL);
INSERT INTO "accounts_invite" VALUES(2,'For the next admin','admin','5de99a49ee6c6aa8537cdf21cebed44d8b10ff810d218591bb6cfb3d750c2f96','2027-01-09 17:46:36.576041');
CREATE TABLE "accounts_passwordattempt" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "counter" varchar(64) NOT NULL, "at" datetime NOT NULL);
INSERT INTO "accounts_passwordattempt" VALUES(1,'c54e292b76c5458e34eea73e08557978ffc21dc2e4fa9487c130952ee1b16c2e','2027-01-02 17:46:36.581881');
INSERT INTO "accounts_passwordattempt" VALUES(2,'cc79cdaa3881929f73914c340720d3e60eace3b31fc17f2eb026f95e0e69f66d','2027-01-02 17:46:36.582101');
CREATE TABLE "accounts_user" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "password" varchar(128) NOT NULL, "last_login" datetime NULL, "username" varchar(150) NOT NULL UNIQUE, "role" varchar(10) NOT NULL, "is_active" bool NOT NULL, "created_at" datetime NOT NULL);
INSERT INTO "accounts_user" VALUES(1,'pbkdf2_sha256$1000000$a9nvjZCOYilevGkvVXMNd3$bJKn9FISFEi045SJpPFy7dEpX/e1QavD1QWf7ou8xDA=','2027-01-02 17:46:36.797131','owner','owner',1,'2027-01-02 17:46:36.224951');
INSERT INTO "accounts_user" VALUES(2,'pbkdf2_sha256$1000000$r0n4qXcan5JxD3LVTsS7H5$hqoV1xHgVfNLKB1ZBm7Mz5G2gd+prYrFokbOyVuIydo=','2027-01-02 17:46:36.571733','tester','tester',1,'2027-01-02 17:46:36.570712');
CREATE TABLE "auth_group" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "name" varchar(150) NOT NULL UNIQUE);
CREATE TABLE "auth_group_permissions" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "group_id" integer NOT NULL REFERENCES "auth_group" ("id") DEFERRABLE INITIALLY DEFERRED, "permission_id" integer NOT NULL REFERENCES "auth_permission" ("id") DEFERRABLE INITIALLY DEFERRED);
CREATE TABLE "auth_permission" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "content_type_id" integer NOT NULL REFERENCES "django_content_type" ("id") DEFERRABLE INITIALLY DEFERRED, "codename" varchar(100) NOT NULL, "name" varchar(255) NOT NULL);
INSERT INTO "auth_permission" VALUES(1,1,'add_permission','Can add permission');
INSERT INTO "auth_permission" VALUES(2,1,'change_permission','Can change permission');
INSERT INTO "auth_permission" VALUES(3,1,'delete_permission','Can delete permission');
INSERT INTO "auth_permission" VALUES(4,1,'view_permission','Can view permission');
INSERT INTO "auth_permission" VALUES(5,2,'add_group','Can add group');
INSERT INTO "auth_permission" VALUES(6,2,'change_group','Can change group');
INSERT INTO "auth_permission" VALUES(7,2,'delete_group','Can delete group');
INSERT INTO "auth_permission" VALUES(8,2,'view_group','Can view group');
INSERT INTO "auth_permission" VALUES(9,3,'add_contenttype','Can add content type');
INSERT INTO "auth_permission" VALUES(10,3,'change_contenttype','Can change content type');
INSERT INTO "auth_permission" VALUES(11,3,'delete_contenttype','Can delete content type');
INSERT INTO "auth_permission" VALUES(12,3,'view_contenttype','Can view content type');
INSERT INTO "auth_permission" VALUES(13,4,'add_session','Can add session');
INSERT INTO "auth_permission" VALUES(14,4,'change_session','Can change session');
INSERT INTO "auth_permission" VALUES(15,4,'delete_session','Can delete session');
INSERT INTO "auth_permission" VALUES(16,4,'view_session','Can view session');
INSERT INTO "auth_permission" VALUES(17,5,'add_schedule','Can add Scheduled task');
INSERT INTO "auth_permission" VALUES(18,5,'change_schedule','Can change Scheduled task');
INSERT INTO "auth_permission" VALUES(19,5,'delete_schedule','Can delete Scheduled task');
INSERT INTO "auth_permission" VALUES(20,5,'view_schedule','Can view Scheduled task');
INSERT INTO "auth_permission" VALUES(21,6,'add_task','Can add Task');
INSERT INTO "auth_permission" VALUES(22,6,'change_task','Can change Task');
INSERT INTO "auth_permission" VALUES(23,6,'delete_task','Can delete Task');
INSERT INTO "auth_permission" VALUES(24,6,'view_task','Can view Task');
INSERT INTO "auth_permission" VALUES(25,7,'add_failure','Can add Failed task');
INSERT INTO "auth_permission" VALUES(26,7,'change_failure','Can change Failed task');
INSERT INTO "auth_permission" VALUES(27,7,'delete_failure','Can delete Failed task');
INSERT INTO "auth_permission" VALUES(28,7,'view_failure','Can view Failed task');
INSERT INTO "auth_permission" VALUES(29,8,'add_success','Can add Successful task');
INSERT INTO "auth_permission" VALUES(30,8,'change_success','Can change Successful task');
INSERT INTO "auth_permission" VALUES(31,8,'delete_success','Can delete Successful task');
INSERT INTO "auth_permission" VALUES(32,8,'view_success','Can view Successful task');
INSERT INTO "auth_permission" VALUES(33,9,'add_ormq','Can add Queued task');
INSERT INTO "auth_permission" VALUES(34,9,'change_ormq','Can change Queued task');
INSERT INTO "auth_permission" VALUES(35,9,'delete_ormq','Can delete Queued task');
INSERT INTO "auth_permission" VALUES(36,9,'view_ormq','Can view Queued task');
INSERT INTO "auth_permission" VALUES(37,10,'add_user','Can add user');
INSERT INTO "auth_permission" VALUES(38,10,'change_user','Can change user');
INSERT INTO "auth_permission" VALUES(39,10,'delete_user','Can delete user');
INSERT INTO "auth_permission" VALUES(40,10,'view_user','Can view user');
INSERT INTO "auth_permission" VALUES(41,11,'add_invite','Can add invite');
INSERT INTO "auth_permission" VALUES(42,11,'change_invite','Can change invite');
INSERT INTO "auth_permission" VALUES(43,11,'delete_invite','Can delete invite');
INSERT INTO "auth_permission" VALUES(44,11,'view_invite','Can view invite');
INSERT INTO "auth_permission" VALUES(45,12,'add_passwordattempt','Can add password attempt');
INSERT INTO "auth_permission" VALUES(46,12,'change_passwordattempt','Can change password attempt');
INSERT INTO "auth_permission" VALUES(47,12,'delete_passwordattempt','Can delete password attempt');
INSERT INTO "auth_permission" VALUES(48,12,'view_passwordattempt','Can view password attempt');
INSERT INTO "auth_permission" VALUES(49,13,'add_apitoken','Can add api token');
INSERT INTO "auth_permission" VALUES(50,13,'change_apitoken','Can change api token');
INSERT INTO "auth_permission" VALUES(51,13,'delete_apitoken','Can delete api token');
INSERT INTO "auth_permission" VALUES(52,13,'view_apitoken','Can view api token');
INSERT INTO "auth_permission" VALUES(53,14,'add_watch','Can add watch');
INSERT INTO "auth_permission" VALUES(54,14,'change_watch','Can change watch');
INSERT INTO "auth_permission" VALUES(55,14,'delete_watch','Can delete watch');
INSERT INTO "auth_permission" VALUES(56,14,'view_watch','Can view watch');
INSERT INTO "auth_permission" VALUES(57,15,'add_memory','Can add memory');
INSERT INTO "auth_permission" VALUES(58,15,'change_memory','Can change memory');
INSERT INTO "auth_permission" VALUES(59,15,'delete_memory','Can delete memory');
INSERT INTO "auth_permission" VALUES(60,15,'view_memory','Can view memory');
INSERT INTO "auth_permission" VALUES(61,16,'add_branch','Can add branch');
INSERT INTO "auth_permission" VALUES(62,16,'change_branch','Can change branch');
INSERT INTO "auth_permission" VALUES(63,16,'delete_branch','Can delete branch');
INSERT INTO "auth_permission" VALUES(64,16,'view_branch','Can view branch');
INSERT INTO "auth_permission" VALUES(65,17,'add_githubconnection','Can add git hub connection');
INSERT INTO "auth_permission" VALUES(66,17,'change_githubconnection','Can change git hub connection');
INSERT INTO "auth_permission" VALUES(67,17,'delete_githubconnection','Can delete git hub connection');
INSERT INTO "auth_permission" VALUES(68,17,'view_githubconnection','Can view git hub connection');
INSERT INTO "auth_permission" VALUES(69,18,'add_githublink','Can add git hub link');
INSERT INTO "auth_permission" VALUES(70,18,'change_githublink','Can change git hub link');
INSERT INTO "auth_permission" VALUES(71,18,'delete_githublink','Can delete git hub link');
INSERT INTO "auth_permission" VALUES(72,18,'view_githublink','Can view git hub link');
INSERT INTO "auth_permission" VALUES(73,19,'add_delivery','Can add delivery');
INSERT INTO "auth_permission" VALUES(74,19,'change_delivery','Can change delivery');
INSERT INTO "auth_permission" VALUES(75,19,'delete_delivery','Can delete delivery');
INSERT INTO "auth_permission" VALUES(76,19,'view_delivery','Can view delivery');
INSERT INTO "auth_permission" VALUES(77,20,'add_knownpull','Can add known pull');
INSERT INTO "auth_permission" VALUES(78,20,'change_knownpull','Can change known pull');
INSERT INTO "auth_permission" VALUES(79,20,'delete_knownpull','Can delete known pull');
INSERT INTO "auth_permission" VALUES(80,20,'view_knownpull','Can view known pull');
INSERT INTO "auth_permission" VALUES(81,21,'add_run','Can add run');
INSERT INTO "auth_permission" VALUES(82,21,'change_run','Can change run');
INSERT INTO "auth_permission" VALUES(83,21,'delete_run','Can delete run');
INSERT INTO "auth_permission" VALUES(84,21,'view_run','Can view run');
INSERT INTO "auth_permission" VALUES(85,22,'add_storedreview','Can add stored review');
INSERT INTO "auth_permission" VALUES(86,22,'change_storedreview','Can change stored review');
INSERT INTO "auth_permission" VALUES(87,22,'delete_storedreview','Can delete stored review');
INSERT INTO "auth_permission" VALUES(88,22,'view_storedreview','Can view stored review');
INSERT INTO "auth_permission" VALUES(89,23,'add_evidence','Can add evidence');
INSERT INTO "auth_permission" VALUES(90,23,'change_evidence','Can change evidence');
INSERT INTO "auth_permission" VALUES(91,23,'delete_evidence','Can delete evidence');
INSERT INTO "auth_permission" VALUES(92,23,'view_evidence','Can view evidence');
INSERT INTO "auth_permission" VALUES(93,24,'add_stage','Can add stage');
INSERT INTO "auth_permission" VALUES(94,24,'change_stage','Can change stage');
INSERT INTO "auth_permission" VALUES(95,24,'delete_stage','Can delete stage');
INSERT INTO "auth_permission" VALUES(96,24,'view_stage','Can view stage');
INSERT INTO "auth_permission" VALUES(97,25,'add_subject','Can add subject');
INSERT INTO "auth_permission" VALUES(98,25,'change_subject','Can change subject');
INSERT INTO "auth_permission" VALUES(99,25,'delete_subject','Can delete subject');
INSERT INTO "auth_permission" VALUES(100,25,'view_subject','Can view subject');
INSERT INTO "auth_permission" VALUES(101,26,'add_storedfile','Can add stored file');
INSERT INTO "auth_permission" VALUES(102,26,'change_storedfile','Can change stored file');
INSERT INTO "auth_permission" VALUES(103,26,'delete_storedfile','Can delete stored file');
INSERT INTO "auth_permission" VALUES(104,26,'view_storedfile','Can view stored file');
INSERT INTO "auth_permission" VALUES(105,27,'add_publication','Can add publication');
INSERT INTO "auth_permission" VALUES(106,27,'change_publication','Can change publication');
INSERT INTO "auth_permission" VALUES(107,27,'delete_publication','Can delete publication');
INSERT INTO "auth_permission" VALUES(108,27,'view_publication','Can view publication');
INSERT INTO "auth_permission" VALUES(109,28,'add_stickycomment','Can add sticky comment');
INSERT INTO "auth_permission" VALUES(110,28,'change_stickycomment','Can change sticky comment');
INSERT INTO "auth_permission" VALUES(111,28,'delete_stickycomment','Can delete sticky comment');
INSERT INTO "auth_permission" VALUES(112,28,'view_stickycomment','Can view sticky comment');
INSERT INTO "auth_permission" VALUES(113,29,'add_testjob','Can add test job');
INSERT INTO "auth_permission" VALUES(114,29,'change_testjob','Can change test job');
INSERT INTO "auth_permission" VALUES(115,29,'delete_testjob','Can delete test job');
INSERT INTO "auth_permission" VALUES(116,29,'view_testjob','Can view test job');
INSERT INTO "auth_permission" VALUES(117,30,'add_storedartifact','Can add stored artifact');
INSERT INTO "auth_permission" VALUES(118,30,'change_storedartifact','Can change stored artifact');
INSERT INTO "auth_permission" VALUES(119,30,'delete_storedartifact','Can delete stored artifact');
INSERT INTO "auth_permission" VALUES(120,30,'view_storedartifact','Can view stored artifact');
INSERT INTO "auth_permission" VALUES(121,31,'add_forkapproval','Can add fork approval');
INSERT INTO "auth_permission" VALUES(122,31,'change_forkapproval','Can change fork approval');
INSERT INTO "auth_permission" VALUES(123,31,'delete_forkapproval','Can delete fork approval');
INSERT INTO "auth_permission" VALUES(124,31,'view_forkapproval','Can view fork approval');
INSERT INTO "auth_permission" VALUES(125,32,'add_note','Can add note');
INSERT INTO "auth_permission" VALUES(126,32,'change_note','Can change note');
INSERT INTO "auth_permission" VALUES(127,32,'delete_note','Can delete note');
INSERT INTO "auth_permission" VALUES(128,32,'view_note','Can view note');
INSERT INTO "auth_permission" VALUES(129,33,'add_walkthrough','Can add walkthrough');
INSERT INTO "auth_permission" VALUES(130,33,'change_walkthrough','Can change walkthrough');
INSERT INTO "auth_permission" VALUES(131,33,'delete_walkthrough','Can delete walkthrough');
INSERT INTO "auth_permission" VALUES(132,33,'view_walkthrough','Can view walkthrough');
INSERT INTO "auth_permission" VALUES(133,34,'add_storedchapter','Can add stored chapter');
INSERT INTO "auth_permission" VALUES(134,34,'change_storedchapter','Can change stored chapter');
INSERT INTO "auth_permission" VALUES(135,34,'delete_storedchapter','Can delete stored chapter');
INSERT INTO "auth_permission" VALUES(136,34,'view_storedchapter','Can view stored chapter');
INSERT INTO "auth_permission" VALUES(137,35,'add_evalcandidate','Can add eval candidate');
INSERT INTO "auth_permission" VALUES(138,35,'change_evalcandidate','Can change eval candidate');
INSERT INTO "auth_permission" VALUES(139,35,'delete_evalcandidate','Can delete eval candidate');
INSERT INTO "auth_permission" VALUES(140,35,'view_evalcandidate','Can view eval candidate');
INSERT INTO "auth_permission" VALUES(141,36,'add_device','Can add device');
INSERT INTO "auth_permission" VALUES(142,36,'change_device','Can change device');
INSERT INTO "auth_permission" VALUES(143,36,'delete_device','Can delete device');
INSERT INTO "auth_permission" VALUES(144,36,'view_device','Can view device');
INSERT INTO "auth_permission" VALUES(145,37,'add_digestentry','Can add digest entry');
INSERT INTO "auth_permission" VALUES(146,37,'change_digestentry','Can change digest entry');
INSERT INTO "auth_permission" VALUES(147,37,'delete_digestentry','Can delete digest entry');
INSERT INTO "auth_permission" VALUES(148,37,'view_digestentry','Can view digest entry');
INSERT INTO "auth_permission" VALUES(149,38,'add_notification','Can add notification');
INSERT INTO "auth_permission" VALUES(150,38,'change_notification','Can change notification');
INSERT INTO "auth_permission" VALUES(151,38,'delete_notification','Can delete notification');
INSERT INTO "auth_permission" VALUES(152,38,'view_notification','Can view notification');
INSERT INTO "auth_permission" VALUES(153,39,'add_pendingpush','Can add pending push');
INSERT INTO "auth_permission" VALUES(154,39,'change_pendingpush','Can change pending push');
INSERT INTO "auth_permission" VALUES(155,39,'delete_pendingpush','Can delete pending push');
INSERT INTO "auth_permission" VALUES(156,39,'view_pendingpush','Can view pending push');
INSERT INTO "auth_permission" VALUES(157,40,'add_draftjob','Can add draft job');
INSERT INTO "auth_permission" VALUES(158,40,'change_draftjob','Can change draft job');
INSERT INTO "auth_permission" VALUES(159,40,'delete_draftjob','Can delete draft job');
INSERT INTO "auth_permission" VALUES(160,40,'view_draftjob','Can view draft job');
INSERT INTO "auth_permission" VALUES(161,41,'add_outwardaction','Can add outward action');
INSERT INTO "auth_permission" VALUES(162,41,'change_outwardaction','Can change outward action');
INSERT INTO "auth_permission" VALUES(163,41,'delete_outwardaction','Can delete outward action');
INSERT INTO "auth_permission" VALUES(164,41,'view_outwardaction','Can view outward action');
INSERT INTO "auth_permission" VALUES(165,42,'add_reportpage','Can add report page');
INSERT INTO "auth_permission" VALUES(166,42,'change_reportpage','Can change report page');
INSERT INTO "auth_permission" VALUES(167,42,'delete_reportpage','Can delete report page');
INSERT INTO "auth_permission" VALUES(168,42,'view_reportpage','Can view report page');
INSERT INTO "auth_permission" VALUES(169,43,'add_storeddraft','Can add stored draft');
INSERT INTO "auth_permission" VALUES(170,43,'change_storeddraft','Can change stored draft');
INSERT INTO "auth_permission" VALUES(171,43,'delete_storeddraft','Can delete stored draft');
INSERT INTO "auth_permission" VALUES(172,43,'view_storeddraft','Can view stored draft');
INSERT INTO "auth_permission" VALUES(173,44,'add_pulse','Can add pulse');
INSERT INTO "auth_permission" VALUES(174,44,'change_pulse','Can change pulse');
INSERT INTO "auth_permission" VALUES(175,44,'delete_pulse','Can delete pulse');
INSERT INTO "auth_permission" VALUES(176,44,'view_pulse','Can view pulse');
INSERT INTO "auth_permission" VALUES(177,45,'add_announcement','Can add announcement');
INSERT INTO "auth_permission" VALUES(178,45,'change_announcement','Can change announcement');
INSERT INTO "auth_permission" VALUES(179,45,'delete_announcement','Can delete announcement');
INSERT INTO "auth_permission" VALUES(180,45,'view_announcement','Can view announcement');
INSERT INTO "auth_permission" VALUES(181,46,'add_turn','Can add turn');
INSERT INTO "auth_permission" VALUES(182,46,'change_turn','Can change turn');
INSERT INTO "auth_permission" VALUES(183,46,'delete_turn','Can delete turn');
INSERT INTO "auth_permission" VALUES(184,46,'view_turn','Can view turn');
CREATE TABLE "django_content_type" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "app_label" varchar(100) NOT NULL, "model" varchar(100) NOT NULL);
INSERT INTO "django_content_type" VALUES(1,'auth','permission');
INSERT INTO "django_content_type" VALUES(2,'auth','group');
INSERT INTO "django_content_type" VALUES(3,'contenttypes','contenttype');
INSERT INTO "django_content_type" VALUES(4,'sessions','session');
INSERT INTO "django_content_type" VALUES(5,'django_q','schedule');
INSERT INTO "django_content_type" VALUES(6,'django_q','task');
INSERT INTO "django_content_type" VALUES(7,'django_q','failure');
INSERT INTO "django_content_type" VALUES(8,'django_q','success');
INSERT INTO "django_content_type" VALUES(9,'django_q','ormq');
INSERT INTO "django_content_type" VALUES(10,'accounts','user');
INSERT INTO "django_content_type" VALUES(11,'accounts','invite');
INSERT INTO "django_content_type" VALUES(12,'accounts','passwordattempt');
INSERT INTO "django_content_type" VALUES(13,'accounts','apitoken');
INSERT INTO "django_content_type" VALUES(14,'watches','watch');
INSERT INTO "django_content_type" VALUES(15,'watches','memory');
INSERT INTO "django_content_type" VALUES(16,'watches','branch');
INSERT INTO "django_content_type" VALUES(17,'watches','githubconnection');
INSERT INTO "django_content_type" VALUES(18,'watches','githublink');
INSERT INTO "django_content_type" VALUES(19,'watches','delivery');
INSERT INTO "django_content_type" VALUES(20,'watches','knownpull');
INSERT INTO "django_content_type" VALUES(21,'reviews','run');
INSERT INTO "django_content_type" VALUES(22,'reviews','storedreview');
INSERT INTO "django_content_type" VALUES(23,'reviews','evidence');
INSERT INTO "django_content_type" VALUES(24,'reviews','stage');
INSERT INTO "django_content_type" VALUES(25,'reviews','subject');
INSERT INTO "django_content_type" VALUES(26,'reviews','storedfile');
INSERT INTO "django_content_type" VALUES(27,'reviews','publication');
INSERT INTO "django_content_type" VALUES(28,'reviews','stickycomment');
INSERT INTO "django_content_type" VALUES(29,'reviews','testjob');
INSERT INTO "django_content_type" VALUES(30,'reviews','storedartifact');
INSERT INTO "django_content_type" VALUES(31,'reviews','forkapproval');
INSERT INTO "django_content_type" VALUES(32,'reviews','note');
INSERT INTO "django_content_type" VALUES(33,'reviews','walkthrough');
INSERT INTO "django_content_type" VALUES(34,'reviews','storedchapter');
INSERT INTO "django_content_type" VALUES(35,'reviews','evalcandidate');
INSERT INTO "django_content_type" VALUES(36,'reviews','device');
INSERT INTO "django_content_type" VALUES(37,'reviews','digestentry');
INSERT INTO "django_content_type" VALUES(38,'reviews','notification');
INSERT INTO "django_content_type" VALUES(39,'reviews','pendingpush');
INSERT INTO "django_content_type" VALUES(40,'reviews','draftjob');
INSERT INTO "django_content_type" VALUES(41,'reviews','outwardaction');
INSERT INTO "django_content_type" VALUES(42,'reviews','reportpage');
INSERT INTO "django_content_type" VALUES(43,'reviews','storeddraft');
INSERT INTO "django_content_type" VALUES(44,'reviews','pulse');
INSERT INTO "django_content_type" VALUES(45,'reviews','announcement');
INSERT INTO "django_content_type" VALUES(46,'reviews','turn');
CREATE TABLE "django_migrations" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "app" varchar(255) NOT NULL, "name" varchar(255) NOT NULL, "applied" datetime NOT NULL);
INSERT INTO "django_migrations" VALUES(1,'accounts','0001_initial','2027-01-02 17:46:34.613470');
INSERT INTO "django_migrations" VALUES(2,'accounts','0002_tokens_and_invites','2027-01-02 17:46:34.615989');
INSERT INTO "django_migrations" VALUES(3,'contenttypes','0001_initial','2027-01-02 17:46:34.616976');
INSERT INTO "django_migrations" VALUES(4,'contenttypes','0002_remove_content_type_name','2027-01-02 17:46:34.620624');
INSERT INTO "django_migrations" VALUES(5,'auth','0001_initial','2027-01-02 17:46:34.624521');
INSERT INTO "django_migrations" VALUES(6,'auth','0002_alter_permission_name_max_length','2027-01-02 17:46:34.626838');
INSERT INTO "django_migrations" VALUES(7,'auth','0003_alter_user_email_max_length','2027-01-02 17:46:34.628457');
INSERT INTO "django_migrations" VALUES(8,'auth','0004_alter_user_username_opts','2027-01-02 17:46:34.629965');
INSERT INTO "django_migrations" VALUES(9,'auth','0005_alter_user_last_login_null','2027-01-02 17:46:34.631525');
INSERT INTO "django_migrations" VALUES(10,'auth','0006_require_contenttypes_0002','2027-01-02 17:46:34.631741');
INSERT INTO "django_migrations" VALUES(11,'auth','0007_alter_validators_add_error_messages','2027-01-02 17:46:34.633162');
INSERT INTO "django_migrations" VALUES(12,'auth','0008_alter_user_username_max_length','2027-01-02 17:46:34.634652');
INSERT INTO "django_migrations" VALUES(13,'auth','0009_alter_user_last_name_max_length','2027-01-02 17:46:34.636741');
INSERT INTO "django_migrations" VALUES(14,'auth','0010_alter_group_name_max_length','2027-01-02 17:46:34.638722');
INSERT INTO "django_migrations" VALUES(15,'auth','0011_update_proxy_permissions','2027-01-02 17:46:34.701999');
INSERT INTO "django_migrations" VALUES(16,'auth','0012_alter_user_first_name_max_length','2027-01-02 17:46:34.703831');
INSERT INTO "django_migrations" VALUES(17,'django_q','0001_initial','2027-01-02 17:46:34.705571');
INSERT INTO "django_migrations" VALUES(18,'django_q','0002_auto_20150630_1624','2027-01-02 17:46:34.708577');
INSERT INTO "django_migrations" VALUES(19,'django_q','0003_auto_20150708_1326','2027-01-02 17:46:34.712759');
INSERT INTO "django_migrations" VALUES(20,'django_q','0004_auto_20150710_1043','2027-01-02 17:46:34.714114');
INSERT INTO "django_migrations" VALUES(21,'django_q','0005_auto_20150718_1506','2027-01-02 17:46:34.715682');
INSERT INTO "django_migrations" VALUES(22,'django_q','0006_auto_20150805_1817','2027-01-02 17:46:34.717080');
INSERT INTO "django_migrations" VALUES(23,'django_q','0007_ormq','2027-01-02 17:46:34.717675');
INSERT INTO "django_migrations" VALUES(24,'django_q','0008_auto_20160224_1026','2027-01-02 17:46:34.718374');
INSERT INTO "django_migrations" VALUES(25,'django_q','0009_auto_20171009_0915','2027-01-02 17:46:34.720059');
INSERT INTO "django_migrations" VALUES(26,'django_q','0010_auto_20200610_0856','2027-01-02 17:46:34.725117');
INSERT INTO "django_migrations" VALUES(27,'django_q','0011_auto_20200628_1055','2027-01-02 17:46:34.726607');
INSERT INTO "django_migrations" VALUES(28,'django_q','0012_auto_20200702_1608','2027-01-02 17:46:34.727294');
INSERT INTO "django_migrations" VALUES(29,'django_q','0013_task_attempt_count','2027-01-02 17:46:34.729065');
INSERT INTO "django_migrations" VALUES(30,'django_q','0014_schedule_cluster','2027-01-02 17:46:34.730035');
INSERT INTO "django_migrations" VALUES(31,'django_q','0015_alter_schedule_schedule_type','2027-01-02 17:46:34.731770');
INSERT INTO "django_migrations" VALUES(32,'django_q','0016_schedule_intended_date_kwarg','2027-01-02 17:46:34.732669');
INSERT INTO "django_migrations" VALUES(33,'django_q','0017_task_cluster_alter','2027-01-02 17:46:34.734966');
INSERT INTO "django_migrations" VALUES(34,'django_q','0018_task_success_index','2027-01-02 17:46:34.736078');
INSERT INTO "django_migrations" VALUES(35,'django_q','0019_alter_task_options_alter_ormq_key_alter_ormq_lock_and_more','2027-01-02 17:46:34.752296');
INSERT INTO "django_migrations" VALUES(36,'watches','0001_initial','2027-01-02 17:46:34.758081');
INSERT INTO "django_migrations" VALUES(37,'watches','0002_github','2027-01-02 17:46:34.769458');
INSERT INTO "django_migrations" VALUES(38,'watches','0003_test_runs','2027-01-02 17:46:34.788770');
INSERT INTO "django_migrations" VALUES(39,'watches','0004_drafts','2027-01-02 17:46:34.793079');
INSERT INTO "django_migrations" VALUES(40,'watches','0005_pages_and_probe','2027-01-02 17:46:34.803471');
INSERT INTO "django_migrations" VALUES(41,'reviews','0001_initial','2027-01-02 17:46:34.883646');
INSERT INTO "django_migrations" VALUES(42,'reviews','0002_github','2027-01-02 17:46:34.895890');
INSERT INTO "django_migrations" VALUES(43,'reviews','0003_test_runs','2027-01-02 17:46:34.936642');
INSERT INTO "django_migrations" VALUES(44,'reviews','0004_walkthroughs_and_notes','2027-01-02 17:46:34.977892');
INSERT INTO "django_migrations" VALUES(45,'reviews','0005_pending_checks','2027-01-02 17:46:34.993655');
INSERT INTO "django_migrations" VALUES(46,'reviews','0006_inbox_and_eval_candidates','2027-01-02 17:46:35.151622');
INSERT INTO "django_migrations" VALUES(47,'reviews','0007_notifications','2027-01-02 17:46:35.197030');
INSERT INTO "django_migrations" VALUES(48,'reviews','0008_drafts','2027-01-02 17:46:35.239603');
INSERT INTO "django_migrations" VALUES(49,'reviews','0009_pages_and_probe','2027-01-02 17:46:35.246714');
INSERT INTO "django_migrations" VALUES(50,'reviews','0010_one_job_lifecycle','2027-01-02 17:46:35.519901');
INSERT INTO "django_migrations" VALUES(51,'reviews','0011_device_site','2027-01-02 17:46:35.527543');
INSERT INTO "django_migrations" VALUES(52,'reviews','0012_device_needs_session','2027-01-02 17:46:35.535998');
INSERT INTO "django_migrations" VALUES(53,'reviews','0013_draft_steps','2027-01-02 17:46:35.597892');
INSERT INTO "django_migrations" VALUES(54,'reviews','0014_marks_belong_to_the_change','2027-01-02 17:46:35.621143');
INSERT INTO "django_migrations" VALUES(55,'reviews','0015_join_earlier_merges','2027-01-02 17:46:35.666874');
INSERT INTO "django_migrations" VALUES(56,'reviews','0016_test_job_status','2027-01-02 17:46:35.678376');
INSERT INTO "django_migrations" VALUES(57,'reviews','0017_failures_wait_for_a_person','2027-01-02 17:46:35.727699');
INSERT INTO "django_migrations" VALUES(58,'sessions','0001_initial','2027-01-02 17:46:35.729147');
INSERT INTO "django_migrations" VALUES(59,'watches','0006_only_reached','2027-01-02 17:46:35.737194');
INSERT INTO "django_migrations" VALUES(60,'watches','0007_base_branch','2027-01-02 17:46:35.745274');
CREATE TABLE "django_q_ormq" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "key" varchar(100) NOT NULL, "payload" text NOT NULL, "lock" datetime NULL);
INSERT INTO "django_q_ormq" VALUES(45,'chores','gAWVIAEAAAAAAAB9lCiMAmlklIwgZjFmNmRmN2I1YmFhNDE1ZGFiYWQ1MTQ5Mjc3Zjk5NDmUjARuYW1llIwhb2tsYWhvbWEtdmljdG9yLWNhbGlmb3JuaWEtbWV4aWNvlIwEZnVuY5SMJnJldmlld3Muc2VydmljZXMuZ2l0aHViLnR1cm4udGFrZV90dXJulIwEYXJnc5RLAoWUjAdjbHVzdGVylIwGY2hvcmVzlIwLYWNrX2ZhaWx1cmWUiIwGa3dhcmdzlH2UjAdzdGFydGVklIwIZGF0ZXRpbWWUjAhkYXRldGltZZSTlEMKB-sBAhEuOQFpfZRoD4wIdGltZXpvbmWUk5RoD4wJdGltZWRlbHRhlJOUSwBLAEsAh5RSlIWUUpSGlFKUdS4:1xk3Bx:gCqFlq8ui4wqOiyIMvcAvcEL2WqxUIcCnG5fZUNlLVI','2027-01-02 17:46:57.092612');
INSERT INTO "django_q_ormq" VALUES(46,'chores','gAWVHAEAAAAAAAB9lCiMAmlklIwgNjM0MmU1ZDdhNDc1NDZhYjg1NjU1NjA0MGU5MjllNGaUjARuYW1llIwdYmVlci1laWdodGVlbi1wb3RhdG8tZm91cnRlZW6UjARmdW5jlIwmcmV2aWV3cy5zZXJ2aWNlcy5naXRodWIudHVybi50YWtlX3R1cm6UjARhcmdzlEsChZSMB2NsdXN0ZXKUjAZjaG9yZXOUjAthY2tfZmFpbHVyZZSIjAZrd2FyZ3OUfZSMB3N0YXJ0ZWSUjAhkYXRldGltZZSMCGRhdGV0aW1llJOUQwoH6wECES45AWrhlGgPjAh0aW1lem9uZZSTlGgPjAl0aW1lZGVsdGGUk5RLAEsASwCHlFKUhZRSlIaUUpR1Lg:1xk3Bx:bO57iY0QltcjLeF95enXre2g-etofDYA8FzG_WBE3Ow','2027-01-02 17:46:57.092942');
CREATE TABLE "django_q_schedule" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "func" varchar(256) NOT NULL, "hook" varchar(256) NULL, "args" text NULL, "kwargs" text NULL, "repeats" integer NOT NULL, "next_run" datetime NULL, "task" varchar(100) NULL, "name" varchar(100) NULL, "minutes" smallint unsigned NULL CHECK ("minutes" >= 0), "cron" varchar(100) NULL, "cluster" varchar(100) NULL, "schedule_type" varchar(2) NOT NULL, "intended_date_kwarg" varchar(100) NULL);
CREATE TABLE "django_q_task" ("name" varchar(100) NOT NULL, "func" varchar(256) NOT NULL, "hook" varchar(256) NULL, "args" text NULL, "kwargs" text NULL, "result" text NULL, "started" datetime NOT NULL, "stopped" datetime NOT NULL, "success" bool NOT NULL, "id" varchar(32) NOT NULL PRIMARY KEY, "group" varchar(100) NULL, "attempt_count" integer NOT NULL, "cluster" varchar(100) NULL);
CREATE TABLE "django_session" ("session_key" varchar(40) NOT NULL PRIMARY KEY, "session_data" text NOT NULL, "expire_date" datetime NOT NULL);
INSERT INTO "django_session" VALUES('rmtqbj90kir42pa3871ohbbn77mgvy87','.eJxVjMsOwiAQAP-FsyFd6vLw6N1vIMsCUjWQlPZk_HdD0oNeZybzFp72rfi9p9UvUVyEEqdfFoifqQ4RH1TvTXKr27oEORJ52C5vLabX9Wj_BoV6GdtsWLFTIWEEDowZY9YBEro8nx0R4EzZaoMAk0ZDVhmwAKyZptmy-HwB-fc3zQ:1xk3Bc:RIjZXf37jWce3DaTnZPU0WNMT0CsobeUA_Z1YXHLobI','2027-02-01 17:46:36.572887');
INSERT INTO "django_session" VALUES('2sgar7ljvwh4v9dnzmvlhve3k6x0tocv','.eJxVjEtOxDAQRO_iNYpsd_vTLNlzhqh_IQGUSJMZNoi745FmAbWsevW-w8y36zrfTr_Mm4XnkMLT305YP3y_D_bO-9sx6bFfL5tMd2R6rOf0eph_vjzYf4KVz3W8SZlcqhHWGnNsCRhocbbWk5bE2Ev0VhDR1GLBIl6r8sByYUIcUvOvTX24RDO1qpKaOzRKI26lo3OtVSgj2BJFBVJHTdR6RJG8wNIgQwQNP79p-Uvn:1xk3Bc:0a6CmnoeWTWUK5BG_IWJzooUJlZFSYDQdwf_pU4rrWM','2027-02-01 17:46:36.804613');
CREATE TABLE "reviews_announcement" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "signal" varchar(20) NOT NULL, "created_at" datetime NOT NULL, "run_id" bigint NOT NULL REFERENCES "reviews_run" ("id") DEFERRABLE INITIALLY DEFERRED);
INSERT INTO "reviews_announcement" VALUES(35,'evidence_added','2027-01-02 17:46:57.064040',1);
INSERT INTO "reviews_announcement" VALUES(36,'evidence_added','2027-01-02 17:46:57.075233',2);
CREATE TABLE "reviews_device" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "kind" varchar(10) NOT NULL, "name" varchar(100) NOT NULL, "address" text NOT NULL, "digest" varchar(64) NOT NULL, "public_key" varchar(100) NOT NULL, "secret" text NOT NULL, "wants_digest" bool NOT NULL, "created_at" datetime NOT NULL, "sent_at" datetime NULL, "error" text NOT NULL, "user_id" bigint NOT NULL REFERENCES "accounts_user" ("id") DEFERRABLE INITIALLY DEFERRED, "site" text NOT NULL, "needs_session" bool NOT NULL, CONSTRAINT "one_device_per_address" UNIQUE ("digest"));
INSERT INTO "reviews_device" VALUES(1,'ntfy','ntfy on 127.0.0.1 (…ases)','gAAAAABrOTgRc_ZGN3dvMtSMbVvC1S68wERhMhk3ZjnR4xVO9VFmLx0Uro81gw8n-dZdJdcBnDMPDdROoBh-dBHI4woDxm7AtnBTVwaFeTN966qM0jvgX9Q=','6a9ed0e82b82b819ccf2145245c3b1339353afdf29334a85dd637be2d7d66bc3','','gAAAAABrOTgROabQXWOdTGT3gTd5uPGnw80VK5rMgz_dreR1tRtTOaj4J-rZuz8x3Kt0roh4CXwluM2aASgXWgWDpxf-jbueX7_i9G3FB4AslfTXsZ2BrRw=',0,'2027-01-02 17:46:36.794393','2027-01-02 17:46:56.770925','',2,'',0);
INSERT INTO "reviews_device" VALUES(2,'web_push','A browser','gAAAAABrOTgR-LPaK8GJgOVEKVW42nMOlojtPW7HP4Pehs3PfoHCJOArB1oqfhbjL9PXxQ61I6C8Z8hHDFURtX4Z_9B66nWKu5LrhGWWqFirv9X8yvSBiNamYy-bBRUe-F4KpRR7SLIO','bc2976cb17ee3791111ed584ea666b9243df0bcb3184c197804bb2f3f732303c','BAKyGdmr-KR985oWrlFLp06eym5b23aAVDj_khsw1FkJUa1C6KyuV5q9yubhyEqb3zL0IAgQiA4YBcVpxFdil6M','gAAAAABrOTgRK1j91Et89jI4NWZmjPNmmP-pXI14xsHYHY9Ni6lP08xzrWyQMD0Hx_voNzcuhxcSJ5AK0c-Pa6ldWOzyKtEKSmr4FQhdD5DQKlfKvKdyV1o=',0,'2027-01-02 17:46:36.803666',NULL,'127.0.0.1 answered 503. It may be busy.',1,'',1);
CREATE TABLE "reviews_digestentry" ("subject_id" bigint NOT NULL PRIMARY KEY REFERENCES "reviews_subject" ("id") DEFERRABLE INITIALLY DEFERRED, "day" date NOT NULL, "is_merge" bool NOT NULL, "release_note" text NOT NULL, "is_breaking" bool NOT NULL, "open_risks" text NOT NULL CHECK ((JSON_VALID("open_risks") OR "open_risks" IS NULL)), "run_id" bigint NOT NULL REFERENCES "reviews_run" ("id") DEFERRABLE INITIALLY DEFERRED);
INSERT INTO "reviews_digestentry" VALUES(2,'2027-01-02',0,'',0,'[{"id": "r1", "title": "Guard removed from `add` in cart.py", "severity": "high", "confirmed": true}]',3);
INSERT INTO "reviews_digestentry" VALUES(3,'2027-01-02',1,'',0,'[{"id": "r1", "title": "Guard removed from `add` in cart.py", "severity": "high", "confirmed": true}]',4);
CREATE TABLE "reviews_draftjob" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "key" text NOT NULL, "only_runs" bool NOT NULL, "by" text NOT NULL, "replies" bool NOT NULL, "state" varchar(10) NOT NULL, "cause" text NOT NULL, "log" text NOT NULL, "cost_usd" real NOT NULL, "created_at" datetime NOT NULL, "heartbeat_at" datetime NOT NULL, "run_id" bigint NOT NULL REFERENCES "reviews_run" ("id") DEFERRABLE INITIALLY DEFERRED, "claims" smallint unsigned NOT NULL CHECK ("claims" >= 0), "finished_at" datetime NULL, "needs_sandbox" bool NOT NULL, "owes_answer" bool NOT NULL, "started_at" datetime NULL, "failure" text NOT NULL, "handovers" smallint unsigned NOT NULL CHECK ("handovers" >= 0), "steps" text NOT NULL CHECK ((JSON_VALID("steps") OR "steps" IS NULL)));
INSERT INTO "reviews_draftjob" VALUES(1,'',0,'tester',1,'done','','» pytest: checking out the head
» Using Python packages that are already installed
» Running tests/test_stock.py on the head (1 of 2)
============================= test session starts ==============================
platform linux -- Python 3.11.7, pytest-9.2.0, pluggy-1.7.0
rootdir: /scratch/localdost-run-43mjtw6n/checkout
configfile: pytest.ini
plugins: anyio-4.17.0, platformdirs-4.16.0, timeout-2.4.0, xdist-3.9.0, hypothesis-6.179.0, schemathesis-4.32.5, django-4.14.0
collected 1 item

tests/test_stock.py F                                                    [100%]

=================================== FAILURES ===================================
_______________________ test_refuses_more_than_the_stock _______________________
tests/test_stock.py:9: in test_refuses_more_than_the_stock
    with pytest.raises(ValueError):
E   Failed: DID NOT RAISE ValueError
=========================== short test summary info ============================
FAILED tests/test_stock.py::test_refuses_more_than_the_stock - Failed: DID NOT RAISE ValueError
============================== 1 failed in 0.04s ===============================
» Running tests/test_stock.py on the head (2 of 2)
============================= test session starts ==============================
platform linux -- Python 3.11.7, pytest-9.2.0, pluggy-1.7.0
rootdir: /scratch/localdost-run-43mjtw6n/checkout
configfile: pytest.ini
plugins: anyio-4.17.0, platformdirs-4.16.0, timeout-2.4.0, xdist-3.9.0, hypothesis-6.179.0, schemathesis-4.32.5, django-4.14.0
collected 1 item

tests/test_stock.py F                                                    [100%]

=================================== FAILURES ===================================
_______________________ test_refuses_more_than_the_stock _______________________
tests/test_stock.py:9: in test_refuses_more_than_the_stock
    with pytest.raises(ValueError):
E   Failed: DID NOT RAISE ValueError
=========================== short test summary info ============================
FAILED tests/test_stock.py::test_refuses_more_than_the_stock - Failed: DID NOT RAISE ValueError
============================== 1 failed in 0.04s ===============================
» pytest: checking out the base
» Using Python packages that are already installed
» Running tests/test_stock.py on the base (1 of 2)
============================= test session starts ==============================
platform linux -- Python 3.11.7, pytest-9.2.0, pluggy-1.7.0
rootdir: /scratch/localdost-run-sl0f6xzu/checkout
configfile: pytest.ini
plugins: anyio-4.17.0, platformdirs-4.16.0, timeout-2.4.0, xdist-3.9.0, hypothesis-6.179.0, schemathesis-4.32.5, django-4.14.0
collected 1 item

tests/test_stock.py .                                                    [100%]

============================== 1 passed in 0.02s ===============================
» Running tests/test_stock.py on the base (2 of 2)
============================= test session starts ==============================
platform linux -- Python 3.11.7, pytest-9.2.0, pluggy-1.7.0
rootdir: /scratch/localdost-run-sl0f6xzu/checkout
configfile: pytest.ini
plugins: anyio-4.17.0, platformdirs-4.16.0, timeout-2.4.0, xdist-3.9.0, hypothesis-6.179.0, schemathesis-4.32.5, django-4.14.0
collected 1 item

tests/test_stock.py .                                                    [100%]

============================== 1 passed in 0.02s ===============================',0.0,'2027-01-02 17:46:48.285537','2027-01-02 17:46:52.449',1,2,'2027-01-02 17:46:52.450728',1,1,'2027-01-02 17:46:50.302201','',1,'{}');
CREATE TABLE "reviews_evalcandidate" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "key" varchar(200) NOT NULL, "document" text NOT NULL, "reason" text NOT NULL, "run_id" bigint NOT NULL REFERENCES "reviews_run" ("id") DEFERRABLE INITIALLY DEFERRED);
INSERT INTO "reviews_evalcandidate" VALUES(1,'312149febd98','{"id":"r1","key":"312149febd98","basis":"script","verifier":{"status":"unverified","reason":"No verifier read this."},"title":"Guard removed from `add` in cart.py","kind":"guard_removed","severity":"high","likelihood":"possible","why":"When `quantity > product.stock` held, it stopped with `raise ValueError(\"Not enough stock\")`. Now the code after it runs, and the change adds that check nowhere else.","userImpact":"What was turned away is now processed.","evidence":[{"file":"shop/cart.py","line":2}],"areaId":"a1","signals":["s1"],"source":null,"confidence":0.9,"failedTests":["tests/test_cart.py › test_refuses_more_than_the_stock"],"removed":{"file":"shop/cart.py","line":2,"lineEnd":3},"folded":["df14d09623b2"]}','We take back orders now.',1);
CREATE TABLE "reviews_evidence" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "kind" varchar(20) NOT NULL, "key" text NOT NULL, "document" text NOT NULL, "carries" bool NOT NULL, "created_at" datetime NOT NULL, "user_id" bigint NULL REFERENCES "accounts_user" ("id") DEFERRABLE INITIALLY DEFERRED, "run_id" bigint NOT NULL REFERENCES "reviews_run" ("id") DEFERRABLE INITIALLY DEFERRED);
INSERT INTO "reviews_evidence" VALUES(1,'unfinished','tests','{"by":"","at":"2027-01-02T17:46:37+00:00","commit":"cbee253be5700fe1308c1d7c3a234ad1a7db3c76","kind":"unfinished","stage":"tests","reason":"The tests have not finished yet."}',0,'2027-01-02 17:46:37.201391',NULL,1);
INSERT INTO "reviews_evidence" VALUES(2,'unfinished','tests','{"by":"","at":"2027-01-02T17:46:39+00:00","commit":"cbee253be5700fe1308c1d7c3a234ad1a7db3c76","kind":"unfinished","stage":"tests","reason":"The pages have not been compared yet."}',0,'2027-01-02 17:46:39.181157',NULL,1);
INSERT INTO "reviews_evidence" VALUES(3,'test_results','','{"by":"","at":"2027-01-02T17:46:39+00:00","commit":"cbee253be5700fe1308c1d7c3a234ad1a7db3c76","whatToTest":[],"risks":[],"testGaps":[],"kind":"test_results","run":{"status":"complete","sandbox":"none","extent":"whole","suites":[{"name":"pytest","framework":"pytest","outcome":"ran","detail":"","log":"============================= test session starts ==============================\nplatform linux -- Python 3.11.7, pytest-9.2.0, pluggy-1.7.0\nrootdir: /scratch/localdost-run-g8my1kg8/checkout\nconfigfile: pytest.ini\nplugins: anyio-4.17.0, platformdirs-4.16.0, timeout-2.4.0, xdist-3.9.0, hypothesis-6.179.0, schemathesis-4.32.5, django-4.14.0\ncollected 2 items\n\ntests/test_cart.py F                                                     [ 50%]\ntests/test_shop.py .                                                     [100%]\n\n=================================== FAILURES ===================================\n_______________________ test_refuses_more_than_the_stock _______________________\ntests/test_cart.py:6: in test_refuses_more_than_the_stock\n    with pytest.raises(ValueError):\nE   Failed: DID NOT RAISE ValueError\n=========================== short test summary info ============================\nFAILED tests/test_cart.py::test_refuses_more_than_the_stock - Failed: DID NOT RAISE ValueError\n========================= 1 failed, 1 passed in 0.05s ==========================\n--- on the base ---\n============================= test session starts ==============================\nplatform linux -- Python 3.11.7, pytest-9.2.0, pluggy-1.7.0\nrootdir: /scratch/localdost-run-5p3u8bjt/checkout\nconfigfile: pytest.ini\nplugins: anyio-4.17.0, platformdirs-4.16.0, timeout-2.4.0, xdist-3.9.0, hypothesis-6.179.0, schemathesis-4.32.5, django-4.14.0\ncollected 2 items\n\ntests/test_cart.py .                                                     [ 50%]\ntests/test_shop.py .                                                     [100%]\n\n============================== 2 passed in 0.02s ===============================\n--- end of the base''s run ---\n============================= test session starts ==============================\nplatform linux -- Python 3.11.7, pytest-9.2.0, pluggy-1.7.0\nrootdir: /scratch/localdost-run-lfexv_fb/checkout\nconfigfile: pytest.ini\nplugins: anyio-4.17.0, platformdirs-4.16.0, timeout-2.4.0, xdist-3.9.0, hypothesis-6.179.0, schemathesis-4.32.5, django-4.14.0\ncollected 2 items\n\ntests/test_cart.py F                                                     [ 50%]\ntests/test_shop.py .                                                     [100%]\n\n=================================== FAILURES ===================================\n_______________________ test_refuses_more_than_the_stock _______________________\ntests/test_cart.py:6: in test_refuses_more_than_the_stock\n    with pytest.raises(ValueError):\nE   Failed: DID NOT RAISE ValueError\n=========================== short test summary info ============================\nFAILED tests/test_cart.py::test_refuses_more_than_the_stock - Failed: DID NOT RAISE ValueError\n========================= 1 failed, 1 passed in 0.05s ==========================","durationMs":1736}],"cases":[{"path":"tests/test_cart.py","title":"test_refuses_more_than_the_stock","result":"failed","cause":"change","suite":"pytest","line":5,"durationMs":0,"selectedBecause":"shop/cart.py changed, and this test uses it","message":"Failed: DID NOT RAISE ValueError\n\ntests/test_cart.py:6: in test_refuses_more_than_the_stock\n    with pytest.raises(ValueError):\nE   Failed: DID NOT RAISE ValueError","artifacts":[]},{"path":"tests/test_shop.py","title":"test_loads","result":"passed","suite":"pytest","line":4,"durationMs":0,"selectedBecause":"shop/cart.py changed, and this test uses it","artifacts":[]}],"partial":[],"missing":[],"notes":[],"durationMs":1736}}',0,'2027-01-02 17:46:39.185691',NULL,1);
INSERT INTO "reviews_evidence" VALUES(4,'unfinished','tests','{"by":"","at":"2027-01-02T17:46:46+00:00","commit":"cbee253be5700fe1308c1d7c3a234ad1a7db3c76","kind":"unfinished","stage":"tests","reason":"The probe has not finished yet."}',0,'2027-01-02 17:46:46.411241',NULL,1);
INSERT INTO "reviews_evidence" VALUES(5,'pages_compared','','{"by":"","at":"2027-01-02T17:46:46+00:00","commit":"cbee253be5700fe1308c1d7c3a234ad1a7db3c76","whatToTest":[{"id":"","key":"2869249f24e6","basis":"ran","verifier":{"status":"confirmed","reason":"Chromium opened it on both sides."},"scenario":"Look at `/cart`: it has different text","type":"manual","priority":"should","areaId":"","riskIds":[],"expected":"Every difference between before and after is intended.","files":[]}],"risks":[],"testGaps":[],"kind":"pages_compared","comparison":{"pages":[{"address":"/cart","outcome":"changed","summary":"has different text","key":"2869249f24e6","details":[],"removedText":["Cart"],"addedText":["Basket"],"pictures":[{"screen":"phone","before":"screenshot-0343eb7d7c35.png","after":"screenshot-148021377580.png","marked":"screenshot-fb84d2849049.png","width":390,"height":562,"regions":[[8,24,104,56]]},{"screen":"desktop","before":"screenshot-28436bd55522.png","after":"screenshot-fb06eb20669f.png","marked":"screenshot-3dd5896098cb.png","width":1280,"height":533,"regions":[[8,24,104,56]]}]}],"missing":[],"notes":[],"durationMs":7157}}',0,'2027-01-02 17:46:46.415302',NULL,1);
INSERT INTO "reviews_evidence" VALUES(6,'unfinished','tests','{"by":"","at":"2027-01-02T17:46:48+00:00","commit":"cbee253be5700fe1308c1d7c3a234ad1a7db3c76","kind":"unfinished","stage":"tests","reason":null}',0,'2027-01-02 17:46:48.018096',NULL,1);
INSERT INTO "reviews_evidence" VALUES(7,'probed','','{"by":"","at":"2027-01-02T17:46:48+00:00","commit":"cbee253be5700fe1308c1d7c3a234ad1a7db3c76","whatToTest":[],"risks":[],"testGaps":[{"id":"","key":"c2b31ffad59c","basis":"script","verifier":{"status":"unverified","reason":"No verifier read this."},"areaId":"","missing":"No test was found that reaches cart.html.","type":"unit","riskIds":[],"evidence":{"file":"pages/cart.html","line":1}}],"kind":"probed","probe":{"hunks":[{"place":{"file":"shop/cart.py","line":1,"lineEnd":2},"outcome":"guarded","detail":"This test fails with the hunk, and passes when it is undone.","guard":"tests/test_cart.py › test_refuses_more_than_the_stock"},{"place":{"file":"pages/cart.html","line":1},"outcome":"unreached","detail":"No test is known to reach it, so there was none to run."}],"notTried":0,"missing":[],"durationMs":1555}}',0,'2027-01-02 17:46:48.022429',NULL,1);
INSERT INTO "reviews_evidence" VALUES(8,'tick','2869249f24e6','{"by":"tester","at":"2027-01-02T17:46:48+00:00","commit":"cbee253be5700fe1308c1d7c3a234ad1a7db3c76","kind":"tick","key":"2869249f24e6","result":"failed","source":"manual","note":"Sold 9 of 3.\nIt''s in the log.","outdated":false}',1,'2027-01-02 17:46:48.141943',2,1);
INSERT INTO "reviews_evidence" VALUES(9,'added_items','','{"by":"tester","at":"2027-01-02T17:46:48+00:00","commit":"cbee253be5700fe1308c1d7c3a234ad1a7db3c76","whatToTest":[{"id":"","key":"added-dde6f24dbf07","basis":"none","verifier":{"status":"unverified","reason":"No verifier read this."},"scenario":"Order on a phone","type":"manual","priority":"should","areaId":"","riskIds":[],"steps":["Open the cart"],"expected":"A refusal","files":[]}],"risks":[],"testGaps":[],"kind":"added_items"}',1,'2027-01-02 17:46:48.168857',2,1);
INSERT INTO "reviews_evidence" VALUES(10,'added_items','','{"by":"tester","at":"2027-01-02T17:46:48+00:00","commit":"cbee253be5700fe1308c1d7c3a234ad1a7db3c76","whatToTest":[{"id":"","key":"added-d8cb2f428da7","basis":"none","verifier":{"status":"unverified","reason":"No verifier read this."},"scenario":"A mistake","type":"manual","priority":"should","areaId":"","riskIds":[],"files":[]}],"risks":[],"testGaps":[],"kind":"added_items"}',1,'2027-01-02 17:46:48.192534',2,1);
INSERT INTO "reviews_evidence" VALUES(11,'removed_item','added-d8cb2f428da7','{"by":"tester","at":"2027-01-02T17:46:48+00:00","commit":"cbee253be5700fe1308c1d7c3a234ad1a7db3c76","kind":"removed_item","key":"added-d8cb2f428da7"}',1,'2027-01-02 17:46:48.219883',2,1);
INSERT INTO "reviews_evidence" VALUES(12,'added_items','','{"by":"tester","at":"2027-01-02T17:46:48+00:00","commit":"cbee253be5700fe1308c1d7c3a234ad1a7db3c76","whatToTest":[{"id":"","key":"6e6aa840e374","basis":"none","verifier":{"status":"unverified","reason":"No verifier read this."},"scenario":"Who checks the stock now?","type":"manual","priority":"should","areaId":"a1","riskIds":[],"data":"From a note by tester on shop/cart.py:2","files":["shop/cart.py"]}],"risks":[],"testGaps":[],"kind":"added_items"}',1,'2027-01-02 17:46:48.250763',2,1);
INSERT INTO "reviews_evidence" VALUES(13,'added_items','','{"by":"tester","at":"2027-01-02T17:46:52+00:00","commit":"cbee253be5700fe1308c1d7c3a234ad1a7db3c76","whatToTest":[],"risks":[{"id":"","key":"3ab073d48d5d","basis":"ran","verifier":{"status":"unverified","reason":"No verifier read this."},"title":"A drafted test fails since this change: No test orders too many.","kind":"other","severity":"high","likelihood":"likely","why":"The drafted test `tests/test_stock.py` passes on the base and fails on the head. If the change was meant, mark this as not a risk.","userImpact":"What worked one way before now works another way.","evidence":[{"file":"shop/cart.py","line":0}],"signals":[],"source":null,"confidence":1.0,"failedTests":[]}],"testGaps":[],"kind":"added_items"}',0,'2027-01-02 17:46:52.431043',NULL,1);
INSERT INTO "reviews_evidence" VALUES(14,'not_a_risk','312149febd98','{"by":"tester","at":"2027-01-02T17:46:52+00:00","commit":"cbee253be5700fe1308c1d7c3a234ad1a7db3c76","kind":"not_a_risk","key":"312149febd98","reason":"We take back orders now."}',1,'2027-01-02 17:46:52.471967',2,1);
INSERT INTO "reviews_evidence" VALUES(15,'unfinished','tests','{"by":"","at":"2027-01-02T17:46:52+00:00","commit":"5c4f04c9fdc1e8d956e84b577b4242fe24bcc090","kind":"unfinished","stage":"tests","reason":"The tests have not finished yet."}',0,'2027-01-02 17:46:52.596653',NULL,2);
INSERT INTO "reviews_evidence" VALUES(16,'unfinished','tests','{"by":"","at":"2027-01-02T17:46:54+00:00","commit":"5c4f04c9fdc1e8d956e84b577b4242fe24bcc090","kind":"unfinished","stage":"tests","reason":"The probe has not finished yet."}',0,'2027-01-02 17:46:54.373142',NULL,2);
INSERT INTO "reviews_evidence" VALUES(17,'test_results','','{"by":"","at":"2027-01-02T17:46:54+00:00","commit":"5c4f04c9fdc1e8d956e84b577b4242fe24bcc090","whatToTest":[],"risks":[],"testGaps":[],"kind":"test_results","run":{"status":"complete","sandbox":"none","extent":"whole","suites":[{"name":"pytest","framework":"pytest","outcome":"ran","detail":"","log":"============================= test session starts ==============================\nplatform linux -- Python 3.11.7, pytest-9.2.0, pluggy-1.7.0\nrootdir: /scratch/localdost-run-25rz8qjs/checkout\nconfigfile: pytest.ini\nplugins: anyio-4.17.0, platformdirs-4.16.0, timeout-2.4.0, xdist-3.9.0, hypothesis-6.179.0, schemathesis-4.32.5, django-4.14.0\ncollected 2 items\n\ntests/test_cart.py F                                                     [ 50%]\ntests/test_shop.py .                                                     [100%]\n\n=================================== FAILURES ===================================\n_______________________ test_refuses_more_than_the_stock _______________________\ntests/test_cart.py:6: in test_refuses_more_than_the_stock\n    with pytest.raises(ValueError):\nE   Failed: DID NOT RAISE ValueError\n=========================== short test summary info ============================\nFAILED tests/test_cart.py::test_refuses_more_than_the_stock - Failed: DID NOT RAISE ValueError\n========================= 1 failed, 1 passed in 0.05s ==========================\n--- on the base ---\n============================= test session starts ==============================\nplatform linux -- Python 3.11.7, pytest-9.2.0, pluggy-1.7.0\nrootdir: /scratch/localdost-run-dyk4qlyh/checkout\nconfigfile: pytest.ini\nplugins: anyio-4.17.0, platformdirs-4.16.0, timeout-2.4.0, xdist-3.9.0, hypothesis-6.179.0, schemathesis-4.32.5, django-4.14.0\ncollected 2 items\n\ntests/test_cart.py .                                                     [ 50%]\ntests/test_shop.py .                                                     [100%]\n\n============================== 2 passed in 0.02s ===============================\n--- end of the base''s run ---\n============================= test session starts ==============================\nplatform linux -- Python 3.11.7, pytest-9.2.0, pluggy-1.7.0\nrootdir: /scratch/localdost-run-19o9vd7k/checkout\nconfigfile: pytest.ini\nplugins: anyio-4.17.0, platformdirs-4.16.0, timeout-2.4.0, xdist-3.9.0, hypothesis-6.179.0, schemathesis-4.32.5, django-4.14.0\ncollected 2 items\n\ntests/test_cart.py F                                                     [ 50%]\ntests/test_shop.py .                                                     [100%]\n\n=================================== FAILURES ===================================\n_______________________ test_refuses_more_than_the_stock _______________________\ntests/test_cart.py:6: in test_refuses_more_than_the_stock\n    with pytest.raises(ValueError):\nE   Failed: DID NOT RAISE ValueError\n=========================== short test summary info ============================\nFAILED tests/test_cart.py::test_refuses_more_than_the_stock - Failed: DID NOT RAISE ValueError\n========================= 1 failed, 1 passed in 0.05s ==========================","durationMs":1708}],"cases":[{"path":"tests/test_cart.py","title":"test_refuses_more_than_the_stock","result":"failed","cause":"change","suite":"pytest","line":5,"durationMs":0,"selectedBecause":"shop/cart.py changed, and this test uses it","message":"Failed: DID NOT RAISE ValueError\n\ntests/test_cart.py:6: in test_refuses_more_than_the_stock\n    with pytest.raises(ValueError):\nE   Failed: DID NOT RAISE ValueError","artifacts":[]},{"path":"tests/test_shop.py","title":"test_loads","result":"passed","suite":"pytest","line":4,"durationMs":0,"selectedBecause":"shop/cart.py changed, and this test uses it","artifacts":[]}],"partial":[],"missing":[],"notes":[],"durationMs":1708}}',0,'2027-01-02 17:46:54.380948',NULL,2);
INSERT INTO "reviews_evidence" VALUES(18,'unfinished','tests','{"by":"","at":"2027-01-02T17:46:56+00:00","commit":"5c4f04c9fdc1e8d956e84b577b4242fe24bcc090","kind":"unfinished","stage":"tests","reason":null}',0,'2027-01-02 17:46:56.201894',NULL,2);
INSERT INTO "reviews_evidence" VALUES(19,'probed','','{"by":"","at":"2027-01-02T17:46:56+00:00","commit":"5c4f04c9fdc1e8d956e84b577b4242fe24bcc090","whatToTest":[],"risks":[],"testGaps":[{"id":"","key":"c2b31ffad59c","basis":"script","verifier":{"status":"unverified","reason":"No verifier read this."},"areaId":"","missing":"No test was found that reaches cart.html.","type":"unit","riskIds":[],"evidence":{"file":"pages/cart.html","line":1}}],"kind":"probed","probe":{"hunks":[{"place":{"file":"shop/cart.py","line":2},"outcome":"guarded","detail":"This test fails with the hunk, and passes when it is undone.","guard":"tests/test_cart.py › test_refuses_more_than_the_stock"},{"place":{"file":"pages/cart.html","line":1},"outcome":"unreached","detail":"No test is known to reach it, so there was none to run."}],"notTried":0,"missing":[],"durationMs":1764}}',0,'2027-01-02 17:46:56.208177',NULL,2);
INSERT INTO "reviews_evidence" VALUES(20,'tick','68b6ae61fe61','{"by":"CI","at":"2027-01-02T17:46:56+00:00","commit":"da2e9c03ef12ad3d8d1140f686f59f841fe07514","kind":"tick","key":"68b6ae61fe61","result":"passed","source":"ci","note":"","ciJob":"CI","ciUrl":"https://github.example/acme/shop/actions/runs/1006","outdated":false}',0,'2027-01-02 17:46:56.552063',NULL,3);
INSERT INTO "reviews_evidence" VALUES(21,'ci_results','','{"by":"CI","at":"2027-01-02T17:46:56+00:00","commit":"da2e9c03ef12ad3d8d1140f686f59f841fe07514","kind":"ci_results","suites":[{"name":"pytest","files":1,"filesSeen":1,"failed":[]}]}',0,'2027-01-02 17:46:56.561266',NULL,3);
INSERT INTO "reviews_evidence" VALUES(22,'unfinished','tests','{"by":"","at":"2027-01-02T17:46:56+00:00","commit":"df2d550322b854f092db50e5dbc1be52cdcd5124","kind":"unfinished","stage":"tests","reason":"This comes from a fork, so its tests wait until a maintainer approves df2d550."}',0,'2027-01-02 17:46:56.909581',NULL,5);
INSERT INTO "reviews_evidence" VALUES(23,'unfinished','tests','{"by":"","at":"2027-01-02T17:46:56+00:00","commit":"df2d550322b854f092db50e5dbc1be52cdcd5124","kind":"unfinished","stage":"tests","reason":"The tests have not finished yet."}',0,'2027-01-02 17:46:56.972511',NULL,5);
INSERT INTO "reviews_evidence" VALUES(24,'unfinished','tests','{"by":"","at":"2027-01-02T17:46:56+00:00","commit":"df2d550322b854f092db50e5dbc1be52cdcd5124","kind":"unfinished","stage":"tests","reason":"The tests were cancelled by owner."}',0,'2027-01-02 17:46:56.995948',NULL,5);
INSERT INTO "reviews_evidence" VALUES(25,'added_items','','{"by":"tester","at":"2027-01-02T17:46:57+00:00","commit":"cbee253be5700fe1308c1d7c3a234ad1a7db3c76","whatToTest":[{"id":"","key":"added-d469f1c69f5d","basis":"none","verifier":{"status":"unverified","reason":"No verifier read this."},"scenario":"Order twice","type":"manual","priority":"should","areaId":"","riskIds":[],"files":[]}],"risks":[],"testGaps":[],"kind":"added_items"}',1,'2027-01-02 17:46:57.055197',2,1);
CREATE TABLE "reviews_forkapproval" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "commit" varchar(64) NOT NULL, "by" text NOT NULL, "created_at" datetime NOT NULL, "subject_id" bigint NOT NULL REFERENCES "reviews_subject" ("id") DEFERRABLE INITIALLY DEFERRED, CONSTRAINT "one_approval_per_commit" UNIQUE ("subject_id", "commit"));
INSERT INTO "reviews_forkapproval" VALUES(1,'df2d550322b854f092db50e5dbc1be52cdcd5124','owner','2027-01-02 17:46:56.966867',4);
CREATE TABLE "reviews_note" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "created_at" datetime NOT NULL, "path" text NOT NULL, "side" varchar(3) NOT NULL, "line" integer unsigned NOT NULL CHECK ("line" >= 0), "line_end" integer unsigned NOT NULL CHECK ("line_end" >= 0), "code" text NOT NULL, "in_diff" bool NOT NULL, "text" text NOT NULL, "item_key" text NOT NULL, "posting" varchar(32) NOT NULL, "posting_since" datetime NULL, "review_url" varchar(1000) NOT NULL, "run_id" bigint NOT NULL REFERENCES "reviews_run" ("id") DEFERRABLE INITIALLY DEFERRED, "subject_id" bigint NOT NULL REFERENCES "reviews_subject" ("id") DEFERRABLE INITIALLY DEFERRED, "user_id" bigint NULL REFERENCES "accounts_user" ("id") DEFERRABLE INITIALLY DEFERRED);
INSERT INTO "reviews_note" VALUES(1,'2027-01-02 17:46:48.241970','shop/cart.py','new',2,2,'    cart.append((product, quantity))',1,'Who checks the stock now?','6e6aa840e374','',NULL,'',1,1,2);
CREATE TABLE "reviews_notification" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "key" varchar(100) NOT NULL UNIQUE, "title" text NOT NULL, "body" text NOT NULL, "path" text NOT NULL, "urgency" varchar(10) NOT NULL, "watch_id" bigint NULL REFERENCES "watches_watch" ("id") DEFERRABLE INITIALLY DEFERRED);
INSERT INTO "reviews_notification" VALUES(1,'qa:1:cbee253be5700fe1308c1d7c3a234ad1a7db3c76','no-limit, Shop: guard removed risk confirmed, 1 test failed.','Shop: Guard removed from add in cart.py
Failed: tests/test_cart.py › test_refuses_more_than_the_stock','/runs/1/#what-to-test','normal',1);
INSERT INTO "reviews_notification" VALUES(2,'qa:1:5c4f04c9fdc1e8d956e84b577b4242fe24bcc090','no-limit, Shop: This change breaks 1 test. 1 item failed when tested by hand.','Shop: Change
Failed: tests/test_cart.py › test_refuses_more_than_the_stock','/runs/2/#what-to-test','normal',1);
INSERT INTO "reviews_notification" VALUES(3,'qa:2:2259d40d0c954b6603c1a32d7ae750238f225490','Merge 2259d40 Shop: 1 high risk unconfirmed by tests. Test 1 flow now.','acme/shop: Guard removed from add in cart.py','/runs/4/#what-to-test','normal',2);
CREATE TABLE "reviews_outwardaction" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "kind" varchar(20) NOT NULL, "summary" text NOT NULL, "files" text NOT NULL CHECK ((JSON_VALID("files") OR "files" IS NULL)), "keys" text NOT NULL CHECK ((JSON_VALID("keys") OR "keys" IS NULL)), "description" text NOT NULL, "replaces_version" integer unsigned NULL CHECK ("replaces_version" >= 0), "replies" bool NOT NULL, "rule" varchar(20) NOT NULL, "asked_by" text NOT NULL, "decided_by" text NOT NULL, "state" varchar(10) NOT NULL, "reason" text NOT NULL, "url" text NOT NULL, "commit" varchar(64) NOT NULL, "cost_usd" real NOT NULL, "created_at" datetime NOT NULL, "decided_at" datetime NULL, "updated_at" datetime NOT NULL, "run_id" bigint NOT NULL REFERENCES "reviews_run" ("id") DEFERRABLE INITIALLY DEFERRED, "claims" smallint unsigned NOT NULL CHECK ("claims" >= 0), "finished_at" datetime NULL, "heartbeat_at" datetime NOT NULL, "owes_answer" bool NOT NULL, "phase" varchar(10) NOT NULL, "started_at" datetime NULL, "replaces_text" text NULL);
INSERT INTO "reviews_outwardaction" VALUES(1,'report_edit','Add 5 scenarios to the test plan','{"test_plan": "## Order nine of three.\n\n### Preconditions\n\nThe application runs at commit `cbee253`. You can reach Shop.\n\n### Data\n\nNone is named.\n\n### Steps\n\n1. Order nine of three.\n\n### Expected\n\nNot stated. Agree on it before you test.\n\n## Try `add` in cart.py when `quantity > product.stock`\n\n### Preconditions\n\nThe application runs at commit `cbee253`. You can reach Shop.\n\n### Data\n\nInput that the old check turned away.\n\n### Steps\n\n1. Set things up so that `quantity > product.stock` holds.\n2. Use `add` in cart.py.\n3. Look at what was returned and saved.\n\n### Expected\n\nIt is refused and nothing changes, unless the change means to allow it.\n\n## Look at `/cart`\\: it has different text\n\n### Preconditions\n\nThe application runs at commit `cbee253`.\n\n### Data\n\nNone is named.\n\n### Steps\n\n1. Look at `/cart`\\: it has different text\n\n### Expected\n\nEvery difference between before and after is intended.\n\n## Order on a phone\n\n### Preconditions\n\nThe application runs at commit `cbee253`.\n\n### Data\n\nNone is named.\n\n### Steps\n\n1. Open the cart\n\n### Expected\n\nA refusal\n\n## Who checks the stock now?\n\n### Preconditions\n\nThe application runs at commit `cbee253`. You can reach Shop.\n\n### Data\n\nFrom a note by tester on shop/cart.py:2\n\n### Steps\n\n1. Who checks the stock now?\n\n### Expected\n\nNot stated. Agree on it before you test.\n"}','["e70adc82ddca", "698f03c19b85", "2869249f24e6", "added-dde6f24dbf07", "6e6aa840e374"]','',NULL,1,'ask','tester','owner','done','','/pages/1/','',0.0,'2027-01-02 17:46:48.289487','2027-01-02 17:46:52.460920','2027-01-02 17:46:52.462911',1,0,NULL,'2027-01-02 17:46:48.289490',1,'queued',NULL,NULL);
INSERT INTO "reviews_outwardaction" VALUES(2,'open_pr','Draft tests/test_stock.py','{}','[]','',NULL,0,'act_when_asked','tester','','refused','Another draft has that path.','','',0.0,'2027-01-02 17:46:48.433880',NULL,'2027-01-02 17:46:48.433921',1,0,NULL,'2027-01-02 17:46:48.433884',0,'queued',NULL,NULL);
INSERT INTO "reviews_outwardaction" VALUES(3,'open_pr','Draft tests/test_stock.py','{}','[]','',NULL,0,'act_when_asked','tester','','refused','Another draft has that path.','','',0.0,'2027-01-02 17:46:48.498738',NULL,'2027-01-02 17:46:48.498777',1,0,NULL,'2027-01-02 17:46:48.498741',0,'queued',NULL,NULL);
CREATE TABLE "reviews_pendingpush" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "attempts" smallint unsigned NOT NULL CHECK ("attempts" >= 0), "due_at" datetime NOT NULL, "device_id" bigint NOT NULL REFERENCES "reviews_device" ("id") DEFERRABLE INITIALLY DEFERRED, "notification_id" bigint NOT NULL REFERENCES "reviews_notification" ("id") DEFERRABLE INITIALLY DEFERRED);
INSERT INTO "reviews_pendingpush" VALUES(2,1,'2027-01-02 17:48:48.038836',2,1);
INSERT INTO "reviews_pendingpush" VALUES(4,1,'2027-01-02 17:48:56.228826',2,2);
INSERT INTO "reviews_pendingpush" VALUES(6,1,'2027-01-02 17:48:56.771312',2,3);
CREATE TABLE "reviews_publication" ("due_at" datetime NULL, "attempts" smallint unsigned NOT NULL CHECK ("attempts" >= 0), "error" text NOT NULL, "run_id" bigint NOT NULL PRIMARY KEY REFERENCES "reviews_run" ("id") DEFERRABLE INITIALLY DEFERRED, "check_digest" varchar(64) NOT NULL, "published_at" datetime NULL, "is_pending" bool NOT NULL);
INSERT INTO "reviews_publication" VALUES('2027-01-02 17:46:57.093408',3,'GitHub answered 502.',3,'8b2e0c9b3825acaeb23053d47628ef3dae7acea6cfafad7ede36917101b9752f','2027-01-02 17:46:56.584547',1);
INSERT INTO "reviews_publication" VALUES('2027-01-02 17:46:57.093408',3,'GitHub answered 502.',4,'d0db3e6846a7261f4c3c0e81c8c582f9fc697f0d405f0559866c7a2735e831f1','2027-01-02 17:46:56.766679',1);
INSERT INTO "reviews_publication" VALUES('2027-01-02 17:46:57.093408',3,'GitHub answered 502.',5,'58f07cd78f14430cef5618aec3dfa1c54913604eb3cfeee78c60121e9de62143','2027-01-02 17:46:57.028195',0);
CREATE TABLE "reviews_pulse" ("queue" varchar(20) NOT NULL PRIMARY KEY, "at" datetime NOT NULL);
INSERT INTO "reviews_pulse" VALUES('reviews','2027-01-02 17:46:56.834');
INSERT INTO "reviews_pulse" VALUES('tests','2027-01-02 17:46:57.039');
CREATE TABLE "reviews_reportpage" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "kind" varchar(10) NOT NULL, "text" text NOT NULL, "keys" text NOT NULL CHECK ((JSON_VALID("keys") OR "keys" IS NULL)), "version" integer unsigned NOT NULL CHECK ("version" >= 0), "updated_by" text NOT NULL, "updated_at" datetime NOT NULL, "run_id" bigint NOT NULL REFERENCES "reviews_run" ("id") DEFERRABLE INITIALLY DEFERRED, CONSTRAINT "one_page_of_a_kind" UNIQUE ("run_id", "kind"));
INSERT INTO "reviews_reportpage" VALUES(1,'test_plan','## Order nine of three.

### Preconditions

The application runs at commit `cbee253`. You can reach Shop.

### Data

None is named.

### Steps

1. Order nine of three.

### Expected

Not stated. Agree on it before you test.

## Try `add` in cart.py when `quantity > product.stock`

### Preconditions

The application runs at commit `cbee253`. You can reach Shop.

### Data

Input that the old check turned away.

### Steps

1. Set things up so that `quantity > product.stock` holds.
2. Use `add` in cart.py.
3. Look at what was returned and saved.

### Expected

It is refused and nothing changes, unless the change means to allow it.

## Look at `/cart`\: it has different text

### Preconditions

The application runs at commit `cbee253`.

### Data

None is named.

### Steps

1. Look at `/cart`\: it has different text

### Expected

Every difference between before and after is intended.

## Order on a phone

### Preconditions

The application runs at commit `cbee253`.

### Data

None is named.

### Steps

1. Open the cart

### Expected

A refusal

## Who checks the stock now?

### Preconditions

The application runs at commit `cbee253`. You can reach Shop.

### Data

From a note by tester on shop/cart.py:2

### Steps

1. Who checks the stock now?

### Expected

Not stated. Agree on it before you test.
','["e70adc82ddca", "698f03c19b85", "2869249f24e6", "added-dde6f24dbf07", "6e6aa840e374"]',1,'tester','2027-01-02 17:46:52.462497',1);
CREATE TABLE "reviews_run" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "trigger" varchar(20) NOT NULL, "attempt" integer unsigned NOT NULL CHECK ("attempt" >= 0), "title" text NOT NULL, "body" text NOT NULL, "author" text NOT NULL, "base_ref" text NOT NULL, "head_ref" text NOT NULL, "base_commit" varchar(64) NOT NULL, "head_commit" varchar(64) NOT NULL, "state" varchar(20) NOT NULL, "error" text NOT NULL, "claims" smallint unsigned NOT NULL CHECK ("claims" >= 0), "created_at" datetime NOT NULL, "heartbeat_at" datetime NOT NULL, "started_at" datetime NULL, "finished_at" datetime NULL, "verdict" varchar(20) NOT NULL, "verdict_reason" text NOT NULL, "risks" integer unsigned NOT NULL CHECK ("risks" >= 0), "high_risks" integer unsigned NOT NULL CHECK ("high_risks" >= 0), "items" integer unsigned NOT NULL CHECK ("items" >= 0), "items_done" integer unsigned NOT NULL CHECK ("items_done" >= 0), "open_must_tests" integer unsigned NOT NULL CHECK ("open_must_tests" >= 0), "tests_at_risk" integer unsigned NOT NULL CHECK ("tests_at_risk" >= 0), "tests_passed" integer unsigned NOT NULL CHECK ("tests_passed" >= 0), "tests_failed" integer unsigned NOT NULL CHECK ("tests_failed" >= 0), "cost_usd" real NOT NULL, "requested_by_id" bigint NULL REFERENCES "accounts_user" ("id") DEFERRABLE INITIALLY DEFERRED, "watch_id" bigint NOT NULL REFERENCES "watches_watch" ("id") DEFERRABLE INITIALLY DEFERRED, "subject_id" bigint NOT NULL REFERENCES "reviews_subject" ("id") DEFERRABLE INITIALLY DEFERRED, "is_testing" bool NOT NULL, "risks_dismissed" integer unsigned NOT NULL CHECK ("risks_dismissed" >= 0), "tests_flaky" integer unsigned NOT NULL CHECK ("tests_flaky" >= 0), CONSTRAINT "one_run_per_attempt" UNIQUE ("subject_id", "head_commit", "attempt"));
INSERT INTO "reviews_run" VALUES(1,'pr_check',1,'Sell without limit','','localdost tests','main','no-limit','04eef417198e709455fcc34d6e85e5b2c98bd16c','cbee253be5700fe1308c1d7c3a234ad1a7db3c76','done','',1,'2027-01-02 17:46:36.910579','2027-01-02 17:46:37.321','2027-01-02 17:46:37.049608','2027-01-02 17:46:37.327992','failed','This change breaks 1 test. 1 item failed when tested by hand.',1,1,7,2,1,0,1,1,0.0,NULL,1,1,0,1,0);
INSERT INTO "reviews_run" VALUES(2,'pr_check',1,'Change','','localdost tests','main','no-limit','04eef417198e709455fcc34d6e85e5b2c98bd16c','5c4f04c9fdc1e8d956e84b577b4242fe24bcc090','done','',1,'2027-01-02 17:46:52.536160','2027-01-02 17:46:52.602','2027-01-02 17:46:52.560768','2027-01-02 17:46:52.605490','failed','This change breaks 1 test. 1 item failed when tested by hand.',0,0,6,2,1,0,1,1,0.0,NULL,1,1,0,0,0);
INSERT INTO "reviews_run" VALUES(3,'pr_check',1,'Change the shop','','author','main','change-1','ff8fc3b8c45fce6d9dde54e9796e0aed71096798','da2e9c03ef12ad3d8d1140f686f59f841fe07514','done','',1,'2027-01-02 17:46:56.377707','2027-01-02 17:46:56.476','2027-01-02 17:46:56.397533','2027-01-02 17:46:56.479558','needs_testing','Check 1 serious risk and 1 must-test before merging.',1,1,2,1,1,0,0,0,0.0,NULL,2,2,0,0,0);
INSERT INTO "reviews_run" VALUES(4,'post_merge',1,'Change the shop','','author','ff8fc3b','main','ff8fc3b8c45fce6d9dde54e9796e0aed71096798','2259d40d0c954b6603c1a32d7ae750238f225490','done','',1,'2027-01-02 17:46:56.682022','2027-01-02 17:46:56.733','2027-01-02 17:46:56.700479','2027-01-02 17:46:56.736717','needs_testing','Check 1 serious risk and 1 must-test before merging.',1,1,2,0,1,0,0,0,0.0,NULL,2,3,0,0,0);
INSERT INTO "reviews_run" VALUES(5,'pr_check',1,'Change the shop','','author','main','change-2','2259d40d0c954b6603c1a32d7ae750238f225490','df2d550322b854f092db50e5dbc1be52cdcd5124','done','',1,'2027-01-02 17:46:56.816360','2027-01-02 17:46:56.914','2027-01-02 17:46:56.838336','2027-01-02 17:46:56.917335','incomplete','The tests were cancelled by owner.',0,0,1,0,0,0,0,0,0.0,NULL,2,4,0,0,0);
CREATE TABLE "reviews_stage" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "name" varchar(200) NOT NULL, "state" varchar(10) NOT NULL, "started_at" datetime NOT NULL, "finished_at" datetime NULL, "log" text NOT NULL, "run_id" bigint NOT NULL REFERENCES "reviews_run" ("id") DEFERRABLE INITIALLY DEFERRED);
INSERT INTO "reviews_stage" VALUES(1,'fetch','done','2027-01-02 17:46:37.057265','2027-01-02 17:46:37.079797','04eef41..cbee253
',1);
INSERT INTO "reviews_stage" VALUES(2,'scope','done','2027-01-02 17:46:37.080429','2027-01-02 17:46:37.097872','2 changed, 2 with a change in behaviour
',1);
INSERT INTO "reviews_stage" VALUES(3,'impact','done','2027-01-02 17:46:37.098389','2027-01-02 17:46:37.181810','tests reached: 2, at risk: 0
',1);
INSERT INTO "reviews_stage" VALUES(4,'signals','done','2027-01-02 17:46:37.182458','2027-01-02 17:46:37.197096','signals: 4
',1);
INSERT INTO "reviews_stage" VALUES(5,'rules','done','2027-01-02 17:46:37.215157','2027-01-02 17:46:37.219325','',1);
INSERT INTO "reviews_stage" VALUES(6,'reviewer','done','2027-01-02 17:46:37.238426','2027-01-02 17:46:37.296785','asking tiny (about 4,239 tokens)
round 1: 0 failed checks
',1);
INSERT INTO "reviews_stage" VALUES(7,'verifier','done','2027-01-02 17:46:37.297609','2027-01-02 17:46:37.320325','asking tiny (about 1,938 tokens)
round 1: 0 failed checks
',1);
INSERT INTO "reviews_stage" VALUES(8,'merge','done','2027-01-02 17:46:37.321245','2027-01-02 17:46:37.325432','',1);
INSERT INTO "reviews_stage" VALUES(9,'fetch','done','2027-01-02 17:46:52.565748','2027-01-02 17:46:52.576870','04eef41..5c4f04c
',2);
INSERT INTO "reviews_stage" VALUES(10,'scope','done','2027-01-02 17:46:52.577390','2027-01-02 17:46:52.583256','2 changed, 2 with a change in behaviour
',2);
INSERT INTO "reviews_stage" VALUES(11,'impact','done','2027-01-02 17:46:52.583663','2027-01-02 17:46:52.590958','tests reached: 2, at risk: 0
',2);
INSERT INTO "reviews_stage" VALUES(12,'signals','done','2027-01-02 17:46:52.591362','2027-01-02 17:46:52.593205','signals: 4
',2);
INSERT INTO "reviews_stage" VALUES(13,'rules','done','2027-01-02 17:46:52.601685','2027-01-02 17:46:52.602587','',2);
INSERT INTO "reviews_stage" VALUES(14,'merge','done','2027-01-02 17:46:52.602990','2027-01-02 17:46:52.603467','',2);
INSERT INTO "reviews_stage" VALUES(15,'fetch','done','2027-01-02 17:46:56.400707','2027-01-02 17:46:56.453578','ff8fc3b..da2e9c0
',3);
INSERT INTO "reviews_stage" VALUES(16,'scope','done','2027-01-02 17:46:56.458529','2027-01-02 17:46:56.462516','1 changed, 1 with a change in behaviour
',3);
INSERT INTO "reviews_stage" VALUES(17,'impact','done','2027-01-02 17:46:56.462938','2027-01-02 17:46:56.471640','tests reached: 1, at risk: 0
',3);
INSERT INTO "reviews_stage" VALUES(18,'signals','done','2027-01-02 17:46:56.472049','2027-01-02 17:46:56.473729','signals: 3
',3);
INSERT INTO "reviews_stage" VALUES(19,'rules','done','2027-01-02 17:46:56.475228','2027-01-02 17:46:56.476132','',3);
INSERT INTO "reviews_stage" VALUES(20,'merge','done','2027-01-02 17:46:56.476529','2027-01-02 17:46:56.477060','',3);
INSERT INTO "reviews_stage" VALUES(21,'ci','done','2027-01-02 17:46:56.569117','2027-01-02 17:46:56.569117','CI: success',3);
INSERT INTO "reviews_stage" VALUES(22,'fetch','done','2027-01-02 17:46:56.704000','2027-01-02 17:46:56.715281','ff8fc3b..2259d40
',4);
INSERT INTO "reviews_stage" VALUES(23,'scope','done','2027-01-02 17:46:56.717797','2027-01-02 17:46:56.721634','1 changed, 1 with a change in behaviour
',4);
INSERT INTO "reviews_stage" VALUES(24,'impact','done','2027-01-02 17:46:56.722030','2027-01-02 17:46:56.725725','tests reached: 1, at risk: 0
',4);
INSERT INTO "reviews_stage" VALUES(25,'signals','done','2027-01-02 17:46:56.726114','2027-01-02 17:46:56.727987','signals: 3
',4);
INSERT INTO "reviews_stage" VALUES(26,'rules','done','2027-01-02 17:46:56.732623','2027-01-02 17:46:56.733578','',4);
INSERT INTO "reviews_stage" VALUES(27,'merge','done','2027-01-02 17:46:56.734016','2027-01-02 17:46:56.734616','',4);
INSERT INTO "reviews_stage" VALUES(28,'fetch','done','2027-01-02 17:46:56.841909','2027-01-02 17:46:56.887802','2259d40..df2d550
',5);
INSERT INTO "reviews_stage" VALUES(29,'scope','done','2027-01-02 17:46:56.890169','2027-01-02 17:46:56.894374','1 changed, 1 with a change in behaviour
',5);
INSERT INTO "reviews_stage" VALUES(30,'impact','done','2027-01-02 17:46:56.894876','2027-01-02 17:46:56.901791','tests reached: 1, at risk: 0
',5);
INSERT INTO "reviews_stage" VALUES(31,'signals','done','2027-01-02 17:46:56.902319','2027-01-02 17:46:56.904528','signals: 2
',5);
INSERT INTO "reviews_stage" VALUES(32,'rules','done','2027-01-02 17:46:56.913660','2027-01-02 17:46:56.914373','',5);
INSERT INTO "reviews_stage" VALUES(33,'merge','done','2027-01-02 17:46:56.914794','2027-01-02 17:46:56.915225','',5);
CREATE TABLE "reviews_stickycomment" ("subject_id" bigint NOT NULL PRIMARY KEY REFERENCES "reviews_subject" ("id") DEFERRABLE INITIALLY DEFERRED, "comment_id" bigint NULL, "url" varchar(1000) NOT NULL, "edits_seen" text NOT NULL CHECK ((JSON_VALID("edits_seen") OR "edits_seen" IS NULL)));
INSERT INTO "reviews_stickycomment" VALUES(2,1003,'https://github.example/acme/shop/pull/1#issuecomment-1003','[]');
INSERT INTO "reviews_stickycomment" VALUES(4,1012,'https://github.example/acme/shop/pull/2#issuecomment-1012','[]');
CREATE TABLE "reviews_storedartifact" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "name" varchar(100) NOT NULL, "size" bigint unsigned NOT NULL CHECK ("size" >= 0), "run_id" bigint NOT NULL REFERENCES "reviews_run" ("id") DEFERRABLE INITIALLY DEFERRED, "job_id" bigint NULL REFERENCES "reviews_testjob" ("id") DEFERRABLE INITIALLY DEFERRED, CONSTRAINT "one_artifact_per_name" UNIQUE ("run_id", "name"));
INSERT INTO "reviews_storedartifact" VALUES(1,'screenshot-0343eb7d7c35.png',6208,1,2);
INSERT INTO "reviews_storedartifact" VALUES(2,'screenshot-148021377580.png',6911,1,2);
INSERT INTO "reviews_storedartifact" VALUES(3,'screenshot-28436bd55522.png',12401,1,2);
INSERT INTO "reviews_storedartifact" VALUES(4,'screenshot-3dd5896098cb.png',13287,1,2);
INSERT INTO "reviews_storedartifact" VALUES(5,'screenshot-fb06eb20669f.png',12415,1,2);
INSERT INTO "reviews_storedartifact" VALUES(6,'screenshot-fb84d2849049.png',7011,1,2);
CREATE TABLE "reviews_storedchapter" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "number" smallint unsigned NOT NULL CHECK ("number" >= 0), "title" text NOT NULL, "explanation" text NOT NULL, "generated" bool NOT NULL, "files" integer unsigned NOT NULL CHECK ("files" >= 0), "additions" integer unsigned NOT NULL CHECK ("additions" >= 0), "deletions" integer unsigned NOT NULL CHECK ("deletions" >= 0), "spans" text NOT NULL CHECK ((JSON_VALID("spans") OR "spans" IS NULL)), "walkthrough_id" bigint NOT NULL REFERENCES "reviews_walkthrough" ("id") DEFERRABLE INITIALLY DEFERRED, CONSTRAINT "one_chapter_per_number" UNIQUE ("walkthrough_id", "number"));
INSERT INTO "reviews_storedchapter" VALUES(1,1,'Code','Edits `cart.py` and `cart.html`. Changed: `add`.',0,2,1,3,'[["shop/cart.py", 1, 2], ["pages/cart.html", 1, 1]]',2);
CREATE TABLE "reviews_storedchapter_reviewed_by" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "storedchapter_id" bigint NOT NULL REFERENCES "reviews_storedchapter" ("id") DEFERRABLE INITIALLY DEFERRED, "user_id" bigint NOT NULL REFERENCES "accounts_user" ("id") DEFERRABLE INITIALLY DEFERRED);
INSERT INTO "reviews_storedchapter_reviewed_by" VALUES(1,1,2);
CREATE TABLE "reviews_storeddraft" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "key" text NOT NULL, "document" text NOT NULL, "edited_by" text NOT NULL, "run_id" bigint NOT NULL REFERENCES "reviews_run" ("id") DEFERRABLE INITIALLY DEFERRED, CONSTRAINT "one_draft_per_scenario" UNIQUE ("run_id", "key"));
INSERT INTO "reviews_storeddraft" VALUES(1,'0b5b14fca512','{"scenario":{"key":"0b5b14fca512","title":"No test orders too many.","type":"unit","area":"Shop","steps":[],"expected":"","data":"","files":["shop/cart.py"],"riskKeys":[],"risks":[]},"path":"tests/test_stock.py","code":"from types import SimpleNamespace\n\nimport pytest\n\nfrom shop.cart import add\n\n\ndef test_refuses_more_than_the_stock():\n    with pytest.raises(ValueError):\n        add([], SimpleNamespace(stock=1), 2)\n","result":"catches","reason":"It passes on the base, and fails on the head by an assertion. Was the change meant?","output":"test_refuses_more_than_the_stock\nFailed: DID NOT RAISE ValueError\n\ntests/test_stock.py:9: in test_refuses_more_than_the_stock\n    with pytest.raises(ValueError):\nE   Failed: DID NOT RAISE ValueError","repairs":0}','',1);
INSERT INTO "reviews_storeddraft" VALUES(2,'c2b31ffad59c','{"scenario":{"key":"c2b31ffad59c","title":"Test the change in cart.html","type":"unit","area":"","steps":["Close this gap: No test was found that reaches cart.html."],"expected":"","data":"","files":["pages/cart.html"],"at":{"file":"pages/cart.html","line":1},"riskKeys":[],"risks":[]},"path":"tests/test_stock.py","code":"from types import SimpleNamespace\n\nimport pytest\n\nfrom shop.cart import add\n\n\ndef test_refuses_more_than_the_stock():\n    with pytest.raises(ValueError):\n        add([], SimpleNamespace(stock=1), 2)\n","result":"refused","reason":"Another draft has that path.","output":"","repairs":0}','',1);
INSERT INTO "reviews_storeddraft" VALUES(3,'32b80e786704','{"scenario":{"key":"32b80e786704","title":"`add` gives the right result where it changed","type":"unit","area":"Shop","steps":["Call `add` with input that reaches line 2 of shop/cart.py.","Include the values at the edge of what it accepts."],"expected":"It behaves as before, apart from what the change means to alter.","data":"","files":["shop/cart.py"],"at":{"file":"shop/cart.py","line":2},"riskKeys":["312149febd98"],"risks":["Guard removed from `add` in cart.py. When `quantity > product.stock` held, it stopped with `raise ValueError(\"Not enough stock\")`. Now the code after it runs, and the change adds that check nowhere else."]},"path":"tests/test_stock.py","code":"from types import SimpleNamespace\n\nimport pytest\n\nfrom shop.cart import add\n\n\ndef test_refuses_more_than_the_stock():\n    with pytest.raises(ValueError):\n        add([], SimpleNamespace(stock=1), 2)\n","result":"refused","reason":"Another draft has that path.","output":"","repairs":0}','',1);
CREATE TABLE "reviews_storedfile" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "path" text NOT NULL, "old_path" text NOT NULL, "status" varchar(10) NOT NULL, "additions" integer unsigned NOT NULL CHECK ("additions" >= 0), "deletions" integer unsigned NOT NULL CHECK ("deletions" >= 0), "note" text NOT NULL, "lines" text NOT NULL CHECK ((JSON_VALID("lines") OR "lines" IS NULL)), "run_id" bigint NOT NULL REFERENCES "reviews_run" ("id") DEFERRABLE INITIALLY DEFERRED);
INSERT INTO "reviews_storedfile" VALUES(1,'pages/cart.html','pages/cart.html','modified',1,1,'','[["-", 1, 1, "<h1>Cart</h1>", 0], ["+", 0, 1, "<h1>Basket</h1>", 1]]',1);
INSERT INTO "reviews_storedfile" VALUES(2,'shop/cart.py','shop/cart.py','modified',0,2,'','[[" ", 1, 1, "def add(cart, product, quantity):", 0], ["-", 2, 2, "    if quantity > product.stock:", 1], ["-", 3, 2, "        raise ValueError(\"Not enough stock\")", 2], [" ", 4, 2, "    cart.append((product, quantity))", 3]]',1);
INSERT INTO "reviews_storedfile" VALUES(3,'pages/cart.html','pages/cart.html','modified',1,1,'','[["-", 1, 1, "<h1>Cart</h1>", 0], ["+", 0, 1, "<h1>Basket</h1>", 1]]',2);
INSERT INTO "reviews_storedfile" VALUES(4,'shop/cart.py','shop/cart.py','modified',1,3,'','[[" ", 1, 1, "def add(cart, product, quantity):", 0], ["-", 2, 2, "    if quantity > product.stock:", 1], ["-", 3, 2, "        raise ValueError(\"Not enough stock\")", 2], ["-", 4, 2, "    cart.append((product, quantity))", 3], ["+", 0, 2, "    cart.append((product, abs(quantity)))", 4]]',2);
INSERT INTO "reviews_storedfile" VALUES(5,'shop/cart.py','shop/cart.py','modified',0,2,'','[[" ", 1, 1, "def add(cart, product, quantity):", 0], ["-", 2, 2, "    if quantity > product.stock:", 1], ["-", 3, 2, "        raise ValueError(\"Not enough stock\")", 2], [" ", 4, 2, "    cart.append((product, quantity))", 3]]',3);
INSERT INTO "reviews_storedfile" VALUES(6,'shop/cart.py','shop/cart.py','modified',0,2,'','[[" ", 1, 1, "def add(cart, product, quantity):", 0], ["-", 2, 2, "    if quantity > product.stock:", 1], ["-", 3, 2, "        raise ValueError(\"Not enough stock\")", 2], [" ", 4, 2, "    cart.append((product, quantity))", 3]]',4);
INSERT INTO "reviews_storedfile" VALUES(7,'shop/cart.py','shop/cart.py','modified',2,2,'','[["-", 1, 1, "def add(cart, product, quantity):", 0], ["-", 2, 1, "    cart.append((product, quantity))", 1], ["+", 0, 1, "def add(cart, product):", 2], ["+", 0, 2, "    cart.append(product)", 3]]',5);
CREATE TABLE "reviews_storedreview" ("run_id" bigint NOT NULL PRIMARY KEY REFERENCES "reviews_run" ("id") DEFERRABLE INITIALLY DEFERRED, "document" text NOT NULL, "blobs" text NOT NULL CHECK ((JSON_VALID("blobs") OR "blobs" IS NULL)));
INSERT INTO "reviews_storedreview" VALUES(1,'{"summary":"Removes the check of the stock.","impactAreas":[{"id":"a1","area":"Shop","files":["shop/cart.py"],"userFlows":[],"routes":[],"confidence":0.75,"via":["spec_link","path"],"tests":["tests/test_cart.py","tests/test_shop.py"],"chains":[["shop/cart.py","tests/test_cart.py"]]}],"unmappedFiles":["pages/cart.html"],"risks":[{"id":"r1","key":"312149febd98","basis":"script","verifier":{"status":"unverified","reason":"No verifier read this."},"title":"Guard removed from `add` in cart.py","kind":"guard_removed","severity":"high","likelihood":"possible","why":"When `quantity > product.stock` held, it stopped with `raise ValueError(\"Not enough stock\")`. Now the code after it runs, and the change adds that check nowhere else.","userImpact":"What was turned away is now processed.","evidence":[{"file":"shop/cart.py","line":2}],"areaId":"a1","signals":["s1"],"source":null,"confidence":0.9,"failedTests":[],"removed":{"file":"shop/cart.py","line":2,"lineEnd":3},"folded":["df14d09623b2"]}],"whatToTest":[{"id":"t1","key":"e70adc82ddca","basis":"verifier","verifier":{"status":"confirmed","reason":"The line shows it."},"scenario":"Order nine of three.","type":"manual","priority":"must","areaId":"a1","riskIds":[],"files":["shop/cart.py"]},{"id":"t2","key":"698f03c19b85","basis":"script","verifier":{"status":"unverified","reason":"No verifier read this."},"scenario":"Try `add` in cart.py when `quantity > product.stock`","type":"manual","priority":"must","areaId":"a1","riskIds":["r1"],"steps":["Set things up so that `quantity > product.stock` holds.","Use `add` in cart.py.","Look at what was returned and saved."],"expected":"It is refused and nothing changes, unless the change means to allow it.","data":"Input that the old check turned away.","files":["shop/cart.py"]},{"id":"t3","key":"68b6ae61fe61","basis":"script","verifier":{"status":"unverified","reason":"No verifier read this."},"scenario":"Run test_cart.py, which tests cart.py","type":"unit","priority":"should","areaId":"a1","riskIds":["r1"],"existingTest":"tests/test_cart.py","files":["shop/cart.py"]}],"testsAtRisk":[],"testGaps":[{"id":"g1","key":"0b5b14fca512","basis":"verifier","verifier":{"status":"confirmed","reason":"The line shows it."},"areaId":"a1","missing":"No test orders too many.","type":"unit","riskIds":[]}],"regressionScope":{"level":"area","areaIds":["a1"],"reason":"One list changed."},"releaseNotesImpact":{"userVisible":false,"note":null,"audience":"none","breaking":false},"dropped":[{"signal":"s2","reason":"It is harmless.","evidence":{"file":"pages/cart.html","line":1}},{"signal":"s3","reason":"It is harmless.","evidence":{"file":"pages/cart.html","line":1}},{"signal":"s4","reason":"It is harmless.","evidence":{"file":"shop/cart.py","line":2}}],"passes":[{"role":"reviewer","backend":"ollama","model":"tiny","rounds":1,"durationMs":44,"inputTokens":4440,"outputTokens":100,"costUsd":0.0,"cached":false,"errors":[]},{"role":"verifier","backend":"ollama","model":"tiny","rounds":1,"durationMs":20,"inputTokens":1750,"outputTokens":100,"costUsd":0.0,"cached":false,"errors":[]}],"version":1,"base":"04eef417198e709455fcc34d6e85e5b2c98bd16c","head":"cbee253be5700fe1308c1d7c3a234ad1a7db3c76","stats":{"files":2,"additions":1,"deletions":3,"changedLines":1},"behaviourChanged":true,"hasTests":true,"signals":[{"id":"s1","kind":"guard_removed","file":"shop/cart.py","line":2,"detail":"A check is gone: if quantity > product.stock:","weight":4},{"id":"s2","kind":"tests_untouched","file":"pages/cart.html","line":1,"detail":"2 source files changed, and no test did","weight":2},{"id":"s3","kind":"i18n_text","file":"pages/cart.html","line":1,"detail":"Visible text now reads \"Basket\"","weight":1},{"id":"s4","kind":"money","file":"shop/cart.py","line":2,"detail":"\"quantity\" removed with: if quantity > product.stock:","lens":"qa-money","weight":1}],"droppedByVerifier":[],"belowFloor":[],"showFrom":"medium","belowThreshold":0,"lenses":["qa-money"],"coverage":{"status":"complete","hunks":2,"hunksDelivered":2,"undelivered":[],"signalsShown":4,"signalsDisposed":4,"signalsNotShown":0,"uncoveredFiles":[],"missing":[]},"affectedTests":[{"path":"tests/test_cart.py","via":["shop/cart.py","tests/test_cart.py"],"confidence":0.75},{"path":"tests/test_shop.py","via":["shop/cart.py","tests/test_shop.py"],"confidence":0.75}],"notes":[],"ciSuites":[]}','{"tests/test_cart.py": "010e7db2a4a95a82d10e48ccf5ec46c70e8f588d", "shop/cart.py": "5c8d18110958dc2d65cdf2670935e3ebecb0982c", "pages/cart.html": "0a415955f66be7691e614229df9f92d275384e6c"}');
INSERT INTO "reviews_storedreview" VALUES(2,'{"summary":"Changes `add` in cart.py and cart.html. That touches Shop. No model read this change: scripts checked it, and they cannot tell whether its logic is right.","impactAreas":[{"id":"a1","area":"Shop","files":["shop/cart.py"],"userFlows":[],"routes":[],"confidence":0.75,"via":["spec_link","path"],"tests":["tests/test_cart.py","tests/test_shop.py"],"chains":[["shop/cart.py","tests/test_cart.py"]]}],"unmappedFiles":["pages/cart.html"],"risks":[],"whatToTest":[{"id":"t1","key":"68b6ae61fe61","basis":"script","verifier":{"status":"unverified","reason":"No verifier read this."},"scenario":"Run test_cart.py, which tests cart.py","type":"unit","priority":"should","areaId":"a1","riskIds":[],"existingTest":"tests/test_cart.py","files":["shop/cart.py"]},{"id":"t2","key":"c5ff1c505c08","basis":"none","verifier":{"status":"unverified","reason":"No verifier read this."},"scenario":"Look over cart.html","type":"manual","priority":"could","areaId":"","riskIds":[],"steps":["Open a screen that uses cart.html.","Use the part that changed, at desktop and at phone width."],"expected":"It looks and works as the change describes, with no error in the console.","files":["pages/cart.html"]}],"testsAtRisk":[],"testGaps":[],"regressionScope":{"level":"area","areaIds":["a1"],"reason":"It stays within Shop."},"releaseNotesImpact":{"userVisible":true,"note":null,"audience":"end_users","breaking":false},"dropped":[{"signal":"s1","reason":"No script can show that a refusal is gone while the code behind it stays.","evidence":{"file":"shop/cart.py","line":2}},{"signal":"s2","reason":"A gap in the tests, not a fault.","evidence":{"file":"shop/cart.py","line":2}},{"signal":"s3","reason":"No script can show a fault here, and no model read it.","evidence":{"file":"pages/cart.html","line":1}},{"signal":"s4","reason":"Only a common word matched, or one in text, a type or a log message.","evidence":{"file":"shop/cart.py","line":2}}],"passes":[],"version":1,"base":"04eef417198e709455fcc34d6e85e5b2c98bd16c","head":"5c4f04c9fdc1e8d956e84b577b4242fe24bcc090","stats":{"files":2,"additions":2,"deletions":4,"changedLines":2},"behaviourChanged":true,"hasTests":true,"signals":[{"id":"s1","kind":"guard_removed","file":"shop/cart.py","line":2,"detail":"A check is gone: if quantity > product.stock:","weight":3},{"id":"s2","kind":"tests_untouched","file":"shop/cart.py","line":2,"detail":"2 source files changed, and no test did","weight":2},{"id":"s3","kind":"i18n_text","file":"pages/cart.html","line":1,"detail":"Visible text now reads \"Basket\"","weight":1},{"id":"s4","kind":"money","file":"shop/cart.py","line":2,"detail":"\"quantity\" on: cart.append((product, abs(quantity)))","lens":"qa-money","weight":1}],"droppedByVerifier":[],"belowFloor":[],"showFrom":"medium","belowThreshold":0,"lenses":["qa-money"],"coverage":{"status":"complete","hunks":2,"hunksDelivered":2,"undelivered":[],"signalsShown":4,"signalsDisposed":4,"signalsNotShown":0,"uncoveredFiles":[],"missing":[]},"affectedTests":[{"path":"tests/test_cart.py","via":["shop/cart.py","tests/test_cart.py"],"confidence":0.75},{"path":"tests/test_shop.py","via":["shop/cart.py","tests/test_shop.py"],"confidence":0.75}],"notes":[],"ciSuites":[]}','{"pages/cart.html": "0a415955f66be7691e614229df9f92d275384e6c", "shop/cart.py": "b59dd93e2e5720317a4bae00b445287d33f40bbc", "tests/test_cart.py": "010e7db2a4a95a82d10e48ccf5ec46c70e8f588d"}');
INSERT INTO "reviews_storedreview" VALUES(3,'{"summary":"Changes `add` in cart.py. That touches Shop. No model read this change: scripts checked it, and they cannot tell whether its logic is right.","impactAreas":[{"id":"a1","area":"Shop","files":["shop/cart.py"],"userFlows":[],"routes":[],"confidence":0.75,"via":["spec_link","path"],"tests":["tests/test_cart.py"],"chains":[["shop/cart.py","tests/test_cart.py"]]}],"unmappedFiles":[],"risks":[{"id":"r1","key":"312149febd98","basis":"script","verifier":{"status":"unverified","reason":"No verifier read this."},"title":"Guard removed from `add` in cart.py","kind":"guard_removed","severity":"high","likelihood":"possible","why":"When `quantity > product.stock` held, it stopped with `raise ValueError(\"Not enough stock\")`. Now the code after it runs, and the change adds that check nowhere else.","userImpact":"What was turned away is now processed.","evidence":[{"file":"shop/cart.py","line":2}],"areaId":"a1","signals":["s1"],"source":null,"confidence":0.9,"failedTests":[],"removed":{"file":"shop/cart.py","line":2,"lineEnd":3}}],"whatToTest":[{"id":"t1","key":"698f03c19b85","basis":"script","verifier":{"status":"unverified","reason":"No verifier read this."},"scenario":"Try `add` in cart.py when `quantity > product.stock`","type":"manual","priority":"must","areaId":"a1","riskIds":["r1"],"steps":["Set things up so that `quantity > product.stock` holds.","Use `add` in cart.py.","Look at what was returned and saved."],"expected":"It is refused and nothing changes, unless the change means to allow it.","data":"Input that the old check turned away.","files":["shop/cart.py"]},{"id":"t2","key":"68b6ae61fe61","basis":"script","verifier":{"status":"unverified","reason":"No verifier read this."},"scenario":"Run test_cart.py, which tests cart.py","type":"unit","priority":"should","areaId":"a1","riskIds":["r1"],"existingTest":"tests/test_cart.py","files":["shop/cart.py"]}],"testsAtRisk":[],"testGaps":[],"regressionScope":{"level":"area","areaIds":["a1"],"reason":"It stays within Shop."},"releaseNotesImpact":{"userVisible":false,"note":null,"audience":"internal","breaking":false},"dropped":[{"signal":"s2","reason":"A gap in the tests, not a fault.","evidence":{"file":"shop/cart.py","line":1}},{"signal":"s3","reason":"Only a common word matched, or one in text, a type or a log message.","evidence":{"file":"shop/cart.py","line":2}}],"passes":[],"version":1,"base":"ff8fc3b8c45fce6d9dde54e9796e0aed71096798","head":"da2e9c03ef12ad3d8d1140f686f59f841fe07514","stats":{"files":1,"additions":0,"deletions":2,"changedLines":0},"behaviourChanged":true,"hasTests":true,"signals":[{"id":"s1","kind":"guard_removed","file":"shop/cart.py","line":2,"detail":"A check is gone: if quantity > product.stock:","weight":4},{"id":"s2","kind":"tests_untouched","file":"shop/cart.py","line":1,"detail":"1 source file changed, and no test did","weight":2},{"id":"s3","kind":"money","file":"shop/cart.py","line":2,"detail":"\"quantity\" removed with: if quantity > product.stock:","lens":"qa-money","weight":1}],"droppedByVerifier":[],"belowFloor":[],"showFrom":"medium","belowThreshold":0,"lenses":["qa-money"],"coverage":{"status":"complete","hunks":1,"hunksDelivered":1,"undelivered":[],"signalsShown":3,"signalsDisposed":3,"signalsNotShown":0,"uncoveredFiles":[],"missing":[]},"affectedTests":[{"path":"tests/test_cart.py","via":["shop/cart.py","tests/test_cart.py"],"confidence":0.75}],"notes":[],"ciSuites":[]}','{"tests/test_cart.py": "c712f07fdc5f16af7132a7fde11f07630c08f944", "shop/cart.py": "5c8d18110958dc2d65cdf2670935e3ebecb0982c"}');
INSERT INTO "reviews_storedreview" VALUES(4,'{"summary":"Changes `add` in cart.py. That touches Shop. No model read this change: scripts checked it, and they cannot tell whether its logic is right.","impactAreas":[{"id":"a1","area":"Shop","files":["shop/cart.py"],"userFlows":[],"routes":[],"confidence":0.75,"via":["spec_link","path"],"tests":["tests/test_cart.py"],"chains":[["shop/cart.py","tests/test_cart.py"]]}],"unmappedFiles":[],"risks":[{"id":"r1","key":"312149febd98","basis":"script","verifier":{"status":"unverified","reason":"No verifier read this."},"title":"Guard removed from `add` in cart.py","kind":"guard_removed","severity":"high","likelihood":"possible","why":"When `quantity > product.stock` held, it stopped with `raise ValueError(\"Not enough stock\")`. Now the code after it runs, and the change adds that check nowhere else.","userImpact":"What was turned away is now processed.","evidence":[{"file":"shop/cart.py","line":2}],"areaId":"a1","signals":["s1"],"source":null,"confidence":0.9,"failedTests":[],"removed":{"file":"shop/cart.py","line":2,"lineEnd":3}}],"whatToTest":[{"id":"t1","key":"698f03c19b85","basis":"script","verifier":{"status":"unverified","reason":"No verifier read this."},"scenario":"Try `add` in cart.py when `quantity > product.stock`","type":"manual","priority":"must","areaId":"a1","riskIds":["r1"],"steps":["Set things up so that `quantity > product.stock` holds.","Use `add` in cart.py.","Look at what was returned and saved."],"expected":"It is refused and nothing changes, unless the change means to allow it.","data":"Input that the old check turned away.","files":["shop/cart.py"]},{"id":"t2","key":"68b6ae61fe61","basis":"script","verifier":{"status":"unverified","reason":"No verifier read this."},"scenario":"Run test_cart.py, which tests cart.py","type":"unit","priority":"should","areaId":"a1","riskIds":["r1"],"existingTest":"tests/test_cart.py","files":["shop/cart.py"]}],"testsAtRisk":[],"testGaps":[],"regressionScope":{"level":"area","areaIds":["a1"],"reason":"It stays within Shop."},"releaseNotesImpact":{"userVisible":false,"note":null,"audience":"internal","breaking":false},"dropped":[{"signal":"s2","reason":"A gap in the tests, not a fault.","evidence":{"file":"shop/cart.py","line":1}},{"signal":"s3","reason":"Only a common word matched, or one in text, a type or a log message.","evidence":{"file":"shop/cart.py","line":2}}],"passes":[],"version":1,"base":"ff8fc3b8c45fce6d9dde54e9796e0aed71096798","head":"2259d40d0c954b6603c1a32d7ae750238f225490","stats":{"files":1,"additions":0,"deletions":2,"changedLines":0},"behaviourChanged":true,"hasTests":true,"signals":[{"id":"s1","kind":"guard_removed","file":"shop/cart.py","line":2,"detail":"A check is gone: if quantity > product.stock:","weight":4},{"id":"s2","kind":"tests_untouched","file":"shop/cart.py","line":1,"detail":"1 source file changed, and no test did","weight":2},{"id":"s3","kind":"money","file":"shop/cart.py","line":2,"detail":"\"quantity\" removed with: if quantity > product.stock:","lens":"qa-money","weight":1}],"droppedByVerifier":[],"belowFloor":[],"showFrom":"medium","belowThreshold":0,"lenses":["qa-money"],"coverage":{"status":"complete","hunks":1,"hunksDelivered":1,"undelivered":[],"signalsShown":3,"signalsDisposed":3,"signalsNotShown":0,"uncoveredFiles":[],"missing":[]},"affectedTests":[{"path":"tests/test_cart.py","via":["shop/cart.py","tests/test_cart.py"],"confidence":0.75}],"notes":[],"ciSuites":[]}','{"tests/test_cart.py": "c712f07fdc5f16af7132a7fde11f07630c08f944", "shop/cart.py": "5c8d18110958dc2d65cdf2670935e3ebecb0982c"}');
INSERT INTO "reviews_storedreview" VALUES(5,'{"summary":"Changes `add` in cart.py. That touches Shop. No model read this change: scripts checked it, and they cannot tell whether its logic is right.","impactAreas":[{"id":"a1","area":"Shop","files":["shop/cart.py"],"userFlows":[],"routes":[],"confidence":0.75,"via":["spec_link","path"],"tests":["tests/test_cart.py"],"chains":[["shop/cart.py","tests/test_cart.py"]]}],"unmappedFiles":[],"risks":[],"whatToTest":[{"id":"t1","key":"68b6ae61fe61","basis":"script","verifier":{"status":"unverified","reason":"No verifier read this."},"scenario":"Run test_cart.py, which tests cart.py","type":"unit","priority":"should","areaId":"a1","riskIds":[],"existingTest":"tests/test_cart.py","files":["shop/cart.py"]}],"testsAtRisk":[],"testGaps":[],"regressionScope":{"level":"narrow","areaIds":["a1"],"reason":"Only cart.py changes, and no other code was found to use it."},"releaseNotesImpact":{"userVisible":false,"note":null,"audience":"internal","breaking":false},"dropped":[{"signal":"s1","reason":"A gap in the tests, not a fault.","evidence":{"file":"shop/cart.py","line":1}},{"signal":"s2","reason":"Only a common word matched, or one in text, a type or a log message.","evidence":{"file":"shop/cart.py","line":1}}],"passes":[],"version":1,"base":"2259d40d0c954b6603c1a32d7ae750238f225490","head":"df2d550322b854f092db50e5dbc1be52cdcd5124","stats":{"files":1,"additions":2,"deletions":2,"changedLines":2},"behaviourChanged":true,"hasTests":true,"signals":[{"id":"s1","kind":"tests_untouched","file":"shop/cart.py","line":1,"detail":"1 source file changed, and no test did","weight":2},{"id":"s2","kind":"money","file":"shop/cart.py","line":1,"lineEnd":2,"detail":"\"quantity\" removed with: def add(cart, product, quantity):","lens":"qa-money","weight":1}],"droppedByVerifier":[],"belowFloor":[],"showFrom":"medium","belowThreshold":0,"lenses":["qa-money"],"coverage":{"status":"complete","hunks":1,"hunksDelivered":1,"undelivered":[],"signalsShown":2,"signalsDisposed":2,"signalsNotShown":0,"uncoveredFiles":[],"missing":[]},"affectedTests":[{"path":"tests/test_cart.py","via":["shop/cart.py","tests/test_cart.py"],"confidence":0.75}],"notes":[],"ciSuites":[]}','{"shop/cart.py": "736e2c4277e043de8d4c6b1b8df3f64127670706", "tests/test_cart.py": "c712f07fdc5f16af7132a7fde11f07630c08f944"}');
CREATE TABLE "reviews_subject" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "key" text NOT NULL, "label" text NOT NULL, "url" varchar(1000) NOT NULL, "is_fork" bool NOT NULL, "closed_at" datetime NULL, "latest_run_id" bigint NULL UNIQUE REFERENCES "reviews_run" ("id") DEFERRABLE INITIALLY DEFERRED, "watch_id" bigint NOT NULL REFERENCES "watches_watch" ("id") DEFERRABLE INITIALLY DEFERRED, "verdict" varchar(20) NOT NULL, "has_failure" bool NOT NULL, "is_merged" bool NOT NULL, "merged_into_id" bigint NULL REFERENCES "reviews_subject" ("id") DEFERRABLE INITIALLY DEFERRED, CONSTRAINT "one_subject_per_key" UNIQUE ("watch_id", "key"));
INSERT INTO "reviews_subject" VALUES(1,'branch:no-limit','no-limit','',0,NULL,2,1,'failed',1,0,NULL);
INSERT INTO "reviews_subject" VALUES(2,'pr:1','#1','https://github.example/acme/shop/pull/1',0,'2027-01-02 17:46:56.633320',3,2,'needs_testing',0,1,3);
INSERT INTO "reviews_subject" VALUES(3,'merge:2259d40d0c954b6603c1a32d7ae750238f225490','#1 merged','https://github.example/acme/shop/pull/1',0,NULL,4,2,'needs_testing',0,0,NULL);
INSERT INTO "reviews_subject" VALUES(4,'pr:2','#2','https://github.example/acme/shop/pull/2',1,NULL,5,2,'incomplete',0,0,NULL);
CREATE TABLE "reviews_testjob" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "kind" varchar(10) NOT NULL, "by" text NOT NULL, "paths" text NOT NULL CHECK ((JSON_VALID("paths") OR "paths" IS NULL)), "title" text NOT NULL, "config" text NOT NULL, "state" varchar(10) NOT NULL, "cause" text NOT NULL, "log" text NOT NULL, "document" text NOT NULL, "created_at" datetime NOT NULL, "heartbeat_at" datetime NOT NULL, "started_at" datetime NULL, "finished_at" datetime NULL, "run_id" bigint NOT NULL REFERENCES "reviews_run" ("id") DEFERRABLE INITIALLY DEFERRED, "claims" smallint unsigned NOT NULL CHECK ("claims" >= 0), "status" text NOT NULL);
INSERT INTO "reviews_testjob" VALUES(1,'selection','','[]','','','done','','» Running the tests that the change reaches
» pytest: running 2 files
» pytest: checking out the head
» Using Python packages that are already installed
============================= test session starts ==============================
platform linux -- Python 3.11.7, pytest-9.2.0, pluggy-1.7.0
rootdir: /scratch/localdost-run-g8my1kg8/checkout
configfile: pytest.ini
plugins: anyio-4.17.0, platformdirs-4.16.0, timeout-2.4.0, xdist-3.9.0, hypothesis-6.179.0, schemathesis-4.32.5, django-4.14.0
collected 2 items

» Failing: tests/test_cart.py › test_refuses_more_than_the_stock
tests/test_cart.py F                                                     [ 50%]
tests/test_shop.py .                                                     [100%]

=================================== FAILURES ===================================
_______________________ test_refuses_more_than_the_stock _______________________
tests/test_cart.py:6: in test_refuses_more_than_the_stock
    with pytest.raises(ValueError):
E   Failed: DID NOT RAISE ValueError
=========================== short test summary info ============================
FAILED tests/test_cart.py::test_refuses_more_than_the_stock - Failed: DID NOT RAISE ValueError
========================= 1 failed, 1 passed in 0.05s ==========================
» pytest: running 2 files on the base
» pytest: checking out the base
» Using Python packages that are already installed
============================= test session starts ==============================
platform linux -- Python 3.11.7, pytest-9.2.0, pluggy-1.7.0
rootdir: /scratch/localdost-run-5p3u8bjt/checkout
configfile: pytest.ini
plugins: anyio-4.17.0, platformdirs-4.16.0, timeout-2.4.0, xdist-3.9.0, hypothesis-6.179.0, schemathesis-4.32.5, django-4.14.0
collected 2 items

tests/test_cart.py .                                                     [ 50%]
tests/test_shop.py .                                                     [100%]

============================== 2 passed in 0.02s ===============================
» pytest: retrying 2 files in a fresh checkout
» pytest: checking out the head
» Using Python packages that are already installed
============================= test session starts ==============================
platform linux -- Python 3.11.7, pytest-9.2.0, pluggy-1.7.0
rootdir: /scratch/localdost-run-lfexv_fb/checkout
configfile: pytest.ini
plugins: anyio-4.17.0, platformdirs-4.16.0, timeout-2.4.0, xdist-3.9.0, hypothesis-6.179.0, schemathesis-4.32.5, django-4.14.0
collected 2 items

tests/test_cart.py F                                                     [ 50%]
tests/test_shop.py .                                                     [100%]

=================================== FAILURES ===================================
_______________________ test_refuses_more_than_the_stock _______________________
tests/test_cart.py:6: in test_refuses_more_than_the_stock
    with pytest.raises(ValueError):
E   Failed: DID NOT RAISE ValueError
=========================== short test summary info ============================
FAILED tests/test_cart.py::test_refuses_more_than_the_stock - Failed: DID NOT RAISE ValueError
========================= 1 failed, 1 passed in 0.05s ==========================
» Failed (change): tests/test_cart.py › test_refuses_more_than_the_stock','','2027-01-02 17:46:37.199338','2027-01-02 17:46:39.176','2027-01-02 17:46:37.341825','2027-01-02 17:46:39.177949',1,1,'Running the tests that the change reaches');
INSERT INTO "reviews_testjob" VALUES(2,'pages','','[]','','','done','','» app: checking out the base
» Using Python packages that are already installed
» Starting app
127.0.0.1 - - [02/Jan/2027 17:46:40] "GET /cart HTTP/1.1" 200 -
127.0.0.1 - - [02/Jan/2027 17:46:40] "GET /cart HTTP/1.1" 200 -
127.0.0.1 - - [02/Jan/2027 17:46:40] "GET /favicon.ico HTTP/1.1" 404 -
127.0.0.1 - - [02/Jan/2027 17:46:40] "GET /favicon.ico HTTP/1.1" 404 -
/cart on a phone: 200
/cart on a desktop: 200
» app: checking out the head
» Using Python packages that are already installed
» Starting app
127.0.0.1 - - [02/Jan/2027 17:46:42] "GET /cart HTTP/1.1" 200 -
127.0.0.1 - - [02/Jan/2027 17:46:42] "GET /cart HTTP/1.1" 200 -
127.0.0.1 - - [02/Jan/2027 17:46:42] "GET /favicon.ico HTTP/1.1" 404 -
127.0.0.1 - - [02/Jan/2027 17:46:42] "GET /favicon.ico HTTP/1.1" 404 -
/cart on a phone: 200
/cart on a desktop: 200
» Loading 1 page again
127.0.0.1 - - [02/Jan/2027 17:46:44] "GET /cart HTTP/1.1" 200 -
127.0.0.1 - - [02/Jan/2027 17:46:44] "GET /cart HTTP/1.1" 200 -
127.0.0.1 - - [02/Jan/2027 17:46:44] "GET /favicon.ico HTTP/1.1" 404 -
127.0.0.1 - - [02/Jan/2027 17:46:44] "GET /favicon.ico HTTP/1.1" 404 -
/cart on a phone: 200
/cart on a desktop: 200
» app: checking out the base
» Using Python packages that are already installed
» Starting app
127.0.0.1 - - [02/Jan/2027 17:46:45] "GET /cart HTTP/1.1" 200 -
127.0.0.1 - - [02/Jan/2027 17:46:45] "GET /cart HTTP/1.1" 200 -
127.0.0.1 - - [02/Jan/2027 17:46:45] "GET /favicon.ico HTTP/1.1" 404 -
127.0.0.1 - - [02/Jan/2027 17:46:45] "GET /favicon.ico HTTP/1.1" 404 -
/cart on a phone: 200
/cart on a desktop: 200','','2027-01-02 17:46:37.203365','2027-01-02 17:46:46.399','2027-01-02 17:46:39.204072','2027-01-02 17:46:46.408489',1,1,'');
INSERT INTO "reviews_testjob" VALUES(3,'probe','','[]','','','done','','» pytest: checking out the head
» Using Python packages that are already installed
============================= test session starts ==============================
platform linux -- Python 3.11.7, pytest-9.2.0, pluggy-1.7.0
rootdir: /scratch/localdost-run-3qcon2mh/checkout
configfile: pytest.ini
plugins: anyio-4.17.0, platformdirs-4.16.0, timeout-2.4.0, xdist-3.9.0, hypothesis-6.179.0, schemathesis-4.32.5, django-4.14.0
collected 2 items

tests/test_cart.py F                                                     [ 50%]
tests/test_shop.py .                                                     [100%]

=================================== FAILURES ===================================
_______________________ test_refuses_more_than_the_stock _______________________
tests/test_cart.py:6: in test_refuses_more_than_the_stock
    with pytest.raises(ValueError):
E   Failed: DID NOT RAISE ValueError
=========================== short test summary info ============================
FAILED tests/test_cart.py::test_refuses_more_than_the_stock - Failed: DID NOT RAISE ValueError
========================= 1 failed, 1 passed in 0.05s ==========================
» Undoing shop/cart.py:1-2
============================= test session starts ==============================
platform linux -- Python 3.11.7, pytest-9.2.0, pluggy-1.7.0
rootdir: /scratch/localdost-run-3qcon2mh/checkout
configfile: pytest.ini
plugins: anyio-4.17.0, platformdirs-4.16.0, timeout-2.4.0, xdist-3.9.0, hypothesis-6.179.0, schemathesis-4.32.5, django-4.14.0
collected 2 items

tests/test_cart.py .                                                     [ 50%]
tests/test_shop.py .                                                     [100%]

============================== 2 passed in 0.03s ===============================
============================= test session starts ==============================
platform linux -- Python 3.11.7, pytest-9.2.0, pluggy-1.7.0
rootdir: /scratch/localdost-run-3qcon2mh/checkout
configfile: pytest.ini
plugins: anyio-4.17.0, platformdirs-4.16.0, timeout-2.4.0, xdist-3.9.0, hypothesis-6.179.0, schemathesis-4.32.5, django-4.14.0
collected 1 item

tests/test_cart.py F                                                     [100%]

=================================== FAILURES ===================================
_______________________ test_refuses_more_than_the_stock _______________________
tests/test_cart.py:6: in test_refuses_more_than_the_stock
    with pytest.raises(ValueError):
E   Failed: DID NOT RAISE ValueError
=========================== short test summary info ============================
FAILED tests/test_cart.py::test_refuses_more_than_the_stock - Failed: DID NOT RAISE ValueError
============================== 1 failed in 0.04s ===============================
» shop/cart.py:1-2: This test fails with the hunk, and passes when it is undone.
» pages/cart.html:1: No test is known to reach it, so there was none to run.','','2027-01-02 17:46:37.210878','2027-01-02 17:46:48.013','2027-01-02 17:46:46.431382','2027-01-02 17:46:48.015258',1,1,'');
INSERT INTO "reviews_testjob" VALUES(4,'trial','owner','[]','','ignore: [docs/]
','done','','» pytest: running the whole suite
» pytest: checking out the head
» Using Python packages that are already installed
============================= test session starts ==============================
platform linux -- Python 3.11.7, pytest-9.2.0, pluggy-1.7.0
rootdir: /scratch/localdost-run-pc3_b4g_/checkout
configfile: pytest.ini
plugins: anyio-4.17.0, platformdirs-4.16.0, timeout-2.4.0, xdist-3.9.0, hypothesis-6.179.0, schemathesis-4.32.5, django-4.14.0
collected 2 items

» Failing: tests/test_cart.py › test_refuses_more_than_the_stock
tests/test_cart.py F                                                     [ 50%]
tests/test_shop.py .                                                     [100%]

=================================== FAILURES ===================================
_______________________ test_refuses_more_than_the_stock _______________________
tests/test_cart.py:6: in test_refuses_more_than_the_stock
    with pytest.raises(ValueError):
E   Failed: DID NOT RAISE ValueError
=========================== short test summary info ============================
FAILED tests/test_cart.py::test_refuses_more_than_the_stock - Failed: DID NOT RAISE ValueError
========================= 1 failed, 1 passed in 0.05s ==========================
» pytest: running the whole suite on the base
» pytest: checking out the base
» Using Python packages that are already installed
============================= test session starts ==============================
platform linux -- Python 3.11.7, pytest-9.2.0, pluggy-1.7.0
rootdir: /scratch/localdost-run-le6_unx0/checkout
configfile: pytest.ini
plugins: anyio-4.17.0, platformdirs-4.16.0, timeout-2.4.0, xdist-3.9.0, hypothesis-6.179.0, schemathesis-4.32.5, django-4.14.0
collected 2 items

tests/test_cart.py .                                                     [ 50%]
tests/test_shop.py .                                                     [100%]

============================== 2 passed in 0.03s ===============================
» pytest: retrying the whole suite in a fresh checkout
» pytest: checking out the head
» Using Python packages that are already installed
============================= test session starts ==============================
platform linux -- Python 3.11.7, pytest-9.2.0, pluggy-1.7.0
rootdir: /scratch/localdost-run-gcj5vgcw/checkout
configfile: pytest.ini
plugins: anyio-4.17.0, platformdirs-4.16.0, timeout-2.4.0, xdist-3.9.0, hypothesis-6.179.0, schemathesis-4.32.5, django-4.14.0
collected 2 items

tests/test_cart.py F                                                     [ 50%]
tests/test_shop.py .                                                     [100%]

=================================== FAILURES ===================================
_______________________ test_refuses_more_than_the_stock _______________________
tests/test_cart.py:6: in test_refuses_more_than_the_stock
    with pytest.raises(ValueError):
E   Failed: DID NOT RAISE ValueError
=========================== short test summary info ============================
FAILED tests/test_cart.py::test_refuses_more_than_the_stock - Failed: DID NOT RAISE ValueError
========================= 1 failed, 1 passed in 0.05s ==========================
» Failed (change): tests/test_cart.py › test_refuses_more_than_the_stock','{"status":"complete","sandbox":"none","extent":"chosen","suites":[{"name":"pytest","framework":"pytest","outcome":"ran","detail":"","log":"============================= test session starts ==============================\nplatform linux -- Python 3.11.7, pytest-9.2.0, pluggy-1.7.0\nrootdir: /scratch/localdost-run-pc3_b4g_/checkout\nconfigfile: pytest.ini\nplugins: anyio-4.17.0, platformdirs-4.16.0, timeout-2.4.0, xdist-3.9.0, hypothesis-6.179.0, schemathesis-4.32.5, django-4.14.0\ncollected 2 items\n\ntests/test_cart.py F                                                     [ 50%]\ntests/test_shop.py .                                                     [100%]\n\n=================================== FAILURES ===================================\n_______________________ test_refuses_more_than_the_stock _______________________\ntests/test_cart.py:6: in test_refuses_more_than_the_stock\n    with pytest.raises(ValueError):\nE   Failed: DID NOT RAISE ValueError\n=========================== short test summary info ============================\nFAILED tests/test_cart.py::test_refuses_more_than_the_stock - Failed: DID NOT RAISE ValueError\n========================= 1 failed, 1 passed in 0.05s ==========================\n--- on the base ---\n============================= test session starts ==============================\nplatform linux -- Python 3.11.7, pytest-9.2.0, pluggy-1.7.0\nrootdir: /scratch/localdost-run-le6_unx0/checkout\nconfigfile: pytest.ini\nplugins: anyio-4.17.0, platformdirs-4.16.0, timeout-2.4.0, xdist-3.9.0, hypothesis-6.179.0, schemathesis-4.32.5, django-4.14.0\ncollected 2 items\n\ntests/test_cart.py .                                                     [ 50%]\ntests/test_shop.py .                                                     [100%]\n\n============================== 2 passed in 0.03s ===============================\n--- end of the base''s run ---\n============================= test session starts ==============================\nplatform linux -- Python 3.11.7, pytest-9.2.0, pluggy-1.7.0\nrootdir: /scratch/localdost-run-gcj5vgcw/checkout\nconfigfile: pytest.ini\nplugins: anyio-4.17.0, platformdirs-4.16.0, timeout-2.4.0, xdist-3.9.0, hypothesis-6.179.0, schemathesis-4.32.5, django-4.14.0\ncollected 2 items\n\ntests/test_cart.py F                                                     [ 50%]\ntests/test_shop.py .                                                     [100%]\n\n=================================== FAILURES ===================================\n_______________________ test_refuses_more_than_the_stock _______________________\ntests/test_cart.py:6: in test_refuses_more_than_the_stock\n    with pytest.raises(ValueError):\nE   Failed: DID NOT RAISE ValueError\n=========================== short test summary info ============================\nFAILED tests/test_cart.py::test_refuses_more_than_the_stock - Failed: DID NOT RAISE ValueError\n========================= 1 failed, 1 passed in 0.05s ==========================","durationMs":1682}],"cases":[{"path":"tests/test_cart.py","title":"test_refuses_more_than_the_stock","result":"failed","cause":"change","suite":"pytest","line":5,"durationMs":0,"selectedBecause":"The whole suite runs","message":"Failed: DID NOT RAISE ValueError\n\ntests/test_cart.py:6: in test_refuses_more_than_the_stock\n    with pytest.raises(ValueError):\nE   Failed: DID NOT RAISE ValueError","artifacts":[]},{"path":"tests/test_shop.py","title":"test_loads","result":"passed","suite":"pytest","line":4,"durationMs":0,"selectedBecause":"The whole suite runs","artifacts":[]}],"partial":[],"missing":[],"notes":[],"durationMs":1682}','2027-01-02 17:46:48.298171','2027-01-02 17:46:50.293','2027-01-02 17:46:48.585625','2027-01-02 17:46:50.294670',1,1,'');
INSERT INTO "reviews_testjob" VALUES(5,'selection','','[]','','','done','','» Running the tests that the change reaches
» pytest: running 2 files
» pytest: checking out the head
» Using Python packages that are already installed
============================= test session starts ==============================
platform linux -- Python 3.11.7, pytest-9.2.0, pluggy-1.7.0
rootdir: /scratch/localdost-run-25rz8qjs/checkout
configfile: pytest.ini
plugins: anyio-4.17.0, platformdirs-4.16.0, timeout-2.4.0, xdist-3.9.0, hypothesis-6.179.0, schemathesis-4.32.5, django-4.14.0
collected 2 items

» Failing: tests/test_cart.py › test_refuses_more_than_the_stock
tests/test_cart.py F                                                     [ 50%]
tests/test_shop.py .                                                     [100%]

=================================== FAILURES ===================================
_______________________ test_refuses_more_than_the_stock _______________________
tests/test_cart.py:6: in test_refuses_more_than_the_stock
    with pytest.raises(ValueError):
E   Failed: DID NOT RAISE ValueError
=========================== short test summary info ============================
FAILED tests/test_cart.py::test_refuses_more_than_the_stock - Failed: DID NOT RAISE ValueError
========================= 1 failed, 1 passed in 0.05s ==========================
» pytest: running 2 files on the base
» pytest: checking out the base
» Using Python packages that are already installed
============================= test session starts ==============================
platform linux -- Python 3.11.7, pytest-9.2.0, pluggy-1.7.0
rootdir: /scratch/localdost-run-dyk4qlyh/checkout
configfile: pytest.ini
plugins: anyio-4.17.0, platformdirs-4.16.0, timeout-2.4.0, xdist-3.9.0, hypothesis-6.179.0, schemathesis-4.32.5, django-4.14.0
collected 2 items

tests/test_cart.py .                                                     [ 50%]
tests/test_shop.py .                                                     [100%]

============================== 2 passed in 0.02s ===============================
» pytest: retrying 2 files in a fresh checkout
» pytest: checking out the head
» Using Python packages that are already installed
============================= test session starts ==============================
platform linux -- Python 3.11.7, pytest-9.2.0, pluggy-1.7.0
rootdir: /scratch/localdost-run-19o9vd7k/checkout
configfile: pytest.ini
plugins: anyio-4.17.0, platformdirs-4.16.0, timeout-2.4.0, xdist-3.9.0, hypothesis-6.179.0, schemathesis-4.32.5, django-4.14.0
collected 2 items

tests/test_cart.py F                                                     [ 50%]
tests/test_shop.py .                                                     [100%]

=================================== FAILURES ===================================
_______________________ test_refuses_more_than_the_stock _______________________
tests/test_cart.py:6: in test_refuses_more_than_the_stock
    with pytest.raises(ValueError):
E   Failed: DID NOT RAISE ValueError
=========================== short test summary info ============================
FAILED tests/test_cart.py::test_refuses_more_than_the_stock - Failed: DID NOT RAISE ValueError
========================= 1 failed, 1 passed in 0.05s ==========================
» Failed (change): tests/test_cart.py › test_refuses_more_than_the_stock','','2027-01-02 17:46:52.594979','2027-01-02 17:46:54.368','2027-01-02 17:46:52.620738','2027-01-02 17:46:54.370206',2,1,'Running the tests that the change reaches');
INSERT INTO "reviews_testjob" VALUES(6,'probe','','[]','','','done','','» pytest: checking out the head
» Using Python packages that are already installed
============================= test session starts ==============================
platform linux -- Python 3.11.7, pytest-9.2.0, pluggy-1.7.0
rootdir: /scratch/localdost-run-71eocccc/checkout
configfile: pytest.ini
plugins: anyio-4.17.0, platformdirs-4.16.0, timeout-2.4.0, xdist-3.9.0, hypothesis-6.179.0, schemathesis-4.32.5, django-4.14.0
collected 2 items

tests/test_cart.py F                                                     [ 50%]
tests/test_shop.py .                                                     [100%]

=================================== FAILURES ===================================
_______________________ test_refuses_more_than_the_stock _______________________
tests/test_cart.py:6: in test_refuses_more_than_the_stock
    with pytest.raises(ValueError):
E   Failed: DID NOT RAISE ValueError
=========================== short test summary info ============================
FAILED tests/test_cart.py::test_refuses_more_than_the_stock - Failed: DID NOT RAISE ValueError
========================= 1 failed, 1 passed in 0.05s ==========================
» Undoing shop/cart.py:2
============================= test session starts ==============================
platform linux -- Python 3.11.7, pytest-9.2.0, pluggy-1.7.0
rootdir: /scratch/localdost-run-71eocccc/checkout
configfile: pytest.ini
plugins: anyio-4.17.0, platformdirs-4.16.0, timeout-2.4.0, xdist-3.9.0, hypothesis-6.179.0, schemathesis-4.32.5, django-4.14.0
collected 2 items

tests/test_cart.py .                                                     [ 50%]
tests/test_shop.py .                                                     [100%]

============================== 2 passed in 0.03s ===============================
============================= test session starts ==============================
platform linux -- Python 3.11.7, pytest-9.2.0, pluggy-1.7.0
rootdir: /scratch/localdost-run-71eocccc/checkout
configfile: pytest.ini
plugins: anyio-4.17.0, platformdirs-4.16.0, timeout-2.4.0, xdist-3.9.0, hypothesis-6.179.0, schemathesis-4.32.5, django-4.14.0
collected 1 item

tests/test_cart.py F                                                     [100%]

=================================== FAILURES ===================================
_______________________ test_refuses_more_than_the_stock _______________________
tests/test_cart.py:6: in test_refuses_more_than_the_stock
    with pytest.raises(ValueError):
E   Failed: DID NOT RAISE ValueError
=========================== short test summary info ============================
FAILED tests/test_cart.py::test_refuses_more_than_the_stock - Failed: DID NOT RAISE ValueError
============================== 1 failed in 0.05s ===============================
» shop/cart.py:2: This test fails with the hunk, and passes when it is undone.
» pages/cart.html:1: No test is known to reach it, so there was none to run.','','2027-01-02 17:46:52.598441','2027-01-02 17:46:56.197','2027-01-02 17:46:54.403450','2027-01-02 17:46:56.199069',2,1,'');
INSERT INTO "reviews_testjob" VALUES(7,'selection','','[]','','','cancelled','The tests were cancelled by owner.','','','2027-01-02 17:46:56.907456','2027-01-02 17:46:56.907458',NULL,'2027-01-02 17:46:56.992869',5,0,'');
CREATE TABLE "reviews_turn" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "queue" varchar(20) NOT NULL, "at" datetime NOT NULL, "watch_id" bigint NOT NULL REFERENCES "watches_watch" ("id") DEFERRABLE INITIALLY DEFERRED, CONSTRAINT "one_turn_per_watch" UNIQUE ("queue", "watch_id"));
INSERT INTO "reviews_turn" VALUES(1,'reviews','2027-01-02 17:46:52.560588',1);
INSERT INTO "reviews_turn" VALUES(2,'tests','2027-01-02 17:46:54.403268',1);
INSERT INTO "reviews_turn" VALUES(13,'reviews','2027-01-02 17:46:56.838057',2);
CREATE TABLE "reviews_walkthrough" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "kind" varchar(10) NOT NULL, "backend" varchar(20) NOT NULL, "model" varchar(100) NOT NULL, "effort" varchar(10) NOT NULL, "log" text NOT NULL, "error" text NOT NULL, "cost_usd" real NOT NULL, "created_at" datetime NOT NULL, "heartbeat_at" datetime NOT NULL, "finished_at" datetime NULL, "opened" bool NOT NULL, "title" text NOT NULL, "intent" text NOT NULL, "notes" text NOT NULL CHECK ((JSON_VALID("notes") OR "notes" IS NULL)), "document" text NOT NULL, "requested_by_id" bigint NULL REFERENCES "accounts_user" ("id") DEFERRABLE INITIALLY DEFERRED, "run_id" bigint NOT NULL REFERENCES "reviews_run" ("id") DEFERRABLE INITIALLY DEFERRED, "claims" smallint unsigned NOT NULL CHECK ("claims" >= 0), "started_at" datetime NULL, "state" varchar(10) NOT NULL);
INSERT INTO "reviews_walkthrough" VALUES(1,'tour','rules','','','Reading the change
Finding what changed
  2 changed, 2 with a change in behaviour
Tracing imports and routes
Sorting the lines
  2 changed ranges in 2 files','',0.0,'2027-01-02 17:46:48.272254','2027-01-02 17:46:48.543','2027-01-02 17:46:48.544761',0,'Sell without limit','Removes the check of the stock.','[]','{"version":1,"title":"Sell without limit","intent":"Removes the check of the stock.","base":"04eef417198e709455fcc34d6e85e5b2c98bd16c","head":"cbee253be5700fe1308c1d7c3a234ad1a7db3c76","backend":"rules","model":"","notes":[],"greeting":"Here is the short way through 2 changed files, in 1 stop.","before":"3 lines of the old code are gone or rewritten.","after":"The change edits `add`. 1 line in 1 file is new.","keyTakeaways":["High risk: Guard removed from `add` in cart.py.","The largest edit to the code is in `pages/cart.html`: +1 −1.","The change reaches 2 test files."],"stops":[{"title":"Code","gist":"Edits `cart.py` and `cart.html`.","detail":"Changed: `add`.","transition":"","anchors":[{"file":"shop/cart.py","line":2,"lineEnd":2,"label":"Guard removed from `add` in cart.py"},{"file":"pages/cart.html","line":1,"lineEnd":1,"label":""}]}]}',2,1,1,'2027-01-02 17:46:48.505097','done');
INSERT INTO "reviews_walkthrough" VALUES(2,'guide','rules','','','Reading the change
Finding what changed
  2 changed, 2 with a change in behaviour
Tracing imports and routes
Sorting the lines
  2 changed ranges in 2 files','',0.0,'2027-01-02 17:46:48.276520','2027-01-02 17:46:48.579','2027-01-02 17:46:48.581837',0,'Sell without limit','Removes the check of the stock.','[]','{"version":1,"title":"Sell without limit","intent":"Removes the check of the stock.","base":"04eef417198e709455fcc34d6e85e5b2c98bd16c","head":"cbee253be5700fe1308c1d7c3a234ad1a7db3c76","backend":"rules","model":"","notes":[],"chapters":[{"title":"Code","explanation":"Edits `cart.py` and `cart.html`. Changed: `add`.","anchors":[{"file":"shop/cart.py","line":1,"lineEnd":2,"key":"f96f892d83d45767","additions":0,"deletions":2},{"file":"pages/cart.html","line":1,"lineEnd":1,"key":"6dab52a13519226c","additions":1,"deletions":1}],"generated":false}]}',2,1,1,'2027-01-02 17:46:48.548812','done');
CREATE TABLE "watches_branch" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "name" text NOT NULL, "commit" varchar(64) NOT NULL, "title" text NOT NULL, "author" text NOT NULL, "committed_at" datetime NOT NULL, "is_ahead" bool NOT NULL, "watch_id" bigint NOT NULL REFERENCES "watches_watch" ("id") DEFERRABLE INITIALLY DEFERRED, CONSTRAINT "one_row_per_branch" UNIQUE ("watch_id", "name"));
INSERT INTO "watches_branch" VALUES(1,'main','04eef417198e709455fcc34d6e85e5b2c98bd16c','Open the shop','localdost tests','2027-01-02 17:46:36',0,1);
INSERT INTO "watches_branch" VALUES(2,'no-limit','5c4f04c9fdc1e8d956e84b577b4242fe24bcc090','Change','localdost tests','2027-01-02 17:46:52',1,1);
CREATE TABLE "watches_delivery" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "due_at" datetime NULL, "attempts" smallint unsigned NOT NULL CHECK ("attempts" >= 0), "error" text NOT NULL, "key" varchar(100) NOT NULL, "event" text NOT NULL, "created_at" datetime NOT NULL, "link_id" bigint NOT NULL REFERENCES "watches_githublink" ("watch_id") DEFERRABLE INITIALLY DEFERRED);
INSERT INTO "watches_delivery" VALUES(1,NULL,0,'','hook:b3dcb533-93e8-4407-a7f7-4680bc095f7a','','2027-01-02 17:46:56.354683',2);
INSERT INTO "watches_delivery" VALUES(3,NULL,0,'','hook:28496943-58ee-4506-a312-90aa77f7cd6a','','2027-01-02 17:46:56.520069',2);
INSERT INTO "watches_delivery" VALUES(4,NULL,0,'','hook:9fbdc342-7671-4850-b062-e29381132d9e','','2027-01-02 17:46:56.527988',2);
INSERT INTO "watches_delivery" VALUES(5,NULL,0,'','hook:06c210f9-25c8-4213-b747-3880b40c9180','','2027-01-02 17:46:56.591126',2);
INSERT INTO "watches_delivery" VALUES(6,NULL,0,'','hook:acb87f97-cf2a-4ee3-b9dc-5215ee32c207','','2027-01-02 17:46:56.625325',2);
INSERT INTO "watches_delivery" VALUES(7,NULL,0,'','hook:6f58009c-6f2a-46a1-8aea-3fff2e9a7414','','2027-01-02 17:46:56.627769',2);
INSERT INTO "watches_delivery" VALUES(9,NULL,0,'','hook:be77ffe9-5bbf-4125-88e5-1cce31bdb6e6','','2027-01-02 17:46:56.804692',2);
INSERT INTO "watches_delivery" VALUES(11,NULL,0,'','hook:a945576e-ca04-4162-881c-608962bb9425','','2027-01-02 17:46:56.956899',2);
INSERT INTO "watches_delivery" VALUES(12,NULL,0,'','hook:17fa93c0-9a9e-4746-9b15-7e9ed5f90fbf','','2027-01-02 17:46:57.033669',2);
INSERT INTO "watches_delivery" VALUES(13,'2027-01-02 17:46:57.092331',0,'','hook:waiting','{"kind":"pull","number":1}','2027-01-02 17:46:57.092343',2);
INSERT INTO "watches_delivery" VALUES(14,'2027-01-02 17:46:57.092748',2,'GitHub answered 502.','','{"kind":"pull","number":1}','2027-01-02 17:46:57.092757',2);
INSERT INTO "watches_delivery" VALUES(15,NULL,0,'','hook:handled','','2027-01-02 17:46:57.093238',2);
CREATE TABLE "watches_githubconnection" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "site" varchar(300) NOT NULL, "login" varchar(200) NOT NULL, "token" text NOT NULL, "app_id" bigint NULL, "app_url" varchar(500) NOT NULL, "private_key" text NOT NULL, "hook_id" char(32) NOT NULL UNIQUE, "webhook_secret" text NOT NULL, "last_webhook_at" datetime NULL);
INSERT INTO "watches_githubconnection" VALUES(1,'https://github.example','owner','gAAAAABrOTgQuckM3Pvb_c9NjZoNta55LdNnK4aYwv3tZnAFK_98VmYHfHJwHLOUR4LqvS_m86OZJyU4tJ1arC1pelPuaxvgYkKMZQKjTzi0qRYJY3vb_SAk98q6srcuEFtB6DeAa-S5',NULL,'','','9753a8e526534024894fde8c9a4f64a4','gAAAAABrOTgQe7dy50MCHQe-IXfto2rnW0iUPDFYWP6uk5tKwRjmww0-D8TUI5YcSJuY3QIWfBvfVOTvJ_OR2FCCZoz3MItKyBBOYKYkpbzLS01Qh12kfHE=','2027-01-02 17:46:56.349278');
CREATE TABLE "watches_githublink" ("watch_id" bigint NOT NULL PRIMARY KEY REFERENCES "watches_watch" ("id") DEFERRABLE INITIALLY DEFERRED, "repository_id" bigint NOT NULL, "full_name" varchar(300) NOT NULL, "publish" bool NOT NULL, "skip_drafts" bool NOT NULL, "skip_authors" text NOT NULL, "skip_branches" text NOT NULL, "skip_labels" text NOT NULL, "skip_paths" text NOT NULL, "merge_branches" text NOT NULL, "token" text NOT NULL, "token_expires_at" datetime NULL, "missing_permissions" text NOT NULL CHECK ((JSON_VALID("missing_permissions") OR "missing_permissions" IS NULL)), "permissions_checked_at" datetime NOT NULL, "created_at" datetime NOT NULL, "cursor" text NOT NULL CHECK ((JSON_VALID("cursor") OR "cursor" IS NULL)), "branch_tips" text NOT NULL CHECK ((JSON_VALID("branch_tips") OR "branch_tips" IS NULL)), "busy_until" datetime NOT NULL, "resting_until" datetime NOT NULL, "connection_id" bigint NOT NULL REFERENCES "watches_githubconnection" ("id") DEFERRABLE INITIALLY DEFERRED);
INSERT INTO "watches_githublink" VALUES(2,1001,'acme/shop',1,1,'','','','','','',NULL,'[]','2027-01-02 17:46:56.285914','2027-01-02 17:46:56.285917','{"etags": {"/pulls": "W/\"57ae660f07099c26772d526c46d281e800bd35211aafa91f76fe6c4a7c03c5ec\"", "/issues/comments": "W/\"57ae660f07099c26772d526c46d281e800bd35211aafa91f76fe6c4a7c03c5ec\"", "/git/matching-refs/heads/main": "W/\"aa93c170309233e143ecd1606a73fa53673c9256b03daad734ed3ef2d4f0b1e0\"", "": "W/\"1b06e360ba84c9e41658aa554776182ea191fa0cb122c5fdceb253ee76f385b1\"", "/actions/runs": "W/\"58221979b03b64f095cf68c2f54c8c273b01cc2d60ff406c8ba8dea34d243b9a\""}, "newest": {"/pulls": "2000-01-01T00:00:00Z", "/issues/comments": "2000-01-01T00:00:00Z"}, "finished_runs": []}','{"main": "2259d40d0c954b6603c1a32d7ae750238f225490"}','2027-01-02 17:46:57.038148','2027-01-02 17:46:56.285924',1);
CREATE TABLE "watches_knownpull" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "number" integer unsigned NOT NULL CHECK ("number" >= 0), "title" text NOT NULL, "author" text NOT NULL, "head_commit" varchar(64) NOT NULL, "settled" text NOT NULL, "skipped_because" text NOT NULL, "link_id" bigint NOT NULL REFERENCES "watches_githublink" ("watch_id") DEFERRABLE INITIALLY DEFERRED, CONSTRAINT "one_row_per_pull" UNIQUE ("link_id", "number"));
INSERT INTO "watches_knownpull" VALUES(2,2,'Change the shop','author','df2d550322b854f092db50e5dbc1be52cdcd5124','df2d550322b854f092db50e5dbc1be52cdcd5124 main ready','',2);
CREATE TABLE "watches_memory" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "kind" varchar(20) NOT NULL, "text" text NOT NULL, "key" text NOT NULL, "created_at" datetime NOT NULL, "author_id" bigint NULL REFERENCES "accounts_user" ("id") DEFERRABLE INITIALLY DEFERRED, "watch_id" bigint NOT NULL REFERENCES "watches_watch" ("id") DEFERRABLE INITIALLY DEFERRED);
INSERT INTO "watches_memory" VALUES(1,'convention','Prices are whole cents – größer als 0.','','2027-01-02 17:46:36.858331',1,1);
INSERT INTO "watches_memory" VALUES(2,'decision','Not a risk: Guard removed from `add` in cart.py (shop/cart.py). We take back orders now.','risk:312149febd98','2027-01-02 17:46:52.486471',2,1);
CREATE TABLE "watches_watch" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "name" varchar(100) NOT NULL, "source" varchar(10) NOT NULL, "location" varchar(1000) NOT NULL UNIQUE, "credentials" text NOT NULL, "default_branch" text NOT NULL, "is_demo" bool NOT NULL, "paused" bool NOT NULL, "trusted" bool NOT NULL, "created_at" datetime NOT NULL, "on_pr_check" bool NOT NULL, "on_post_merge" bool NOT NULL, "poll_minutes" smallint unsigned NOT NULL CHECK ("poll_minutes" >= 0), "mission" text NOT NULL, "must_not" text NOT NULL, "review_enabled" bool NOT NULL, "verify" bool NOT NULL, "min_confidence" real NOT NULL, "show_from" varchar(10) NOT NULL, "block_on" varchar(10) NOT NULL, "tool_mode" varchar(10) NOT NULL, "max_prompt_kb" integer unsigned NOT NULL CHECK ("max_prompt_kb" >= 0), "backend" varchar(40) NOT NULL, "model" varchar(200) NOT NULL, "verify_model" varchar(200) NOT NULL, "max_run_cost_usd" real NULL, "max_daily_cost_usd" real NULL, "notify_when" text NOT NULL CHECK ((JSON_VALID("notify_when") OR "notify_when" IS NULL)), "open_pr_rule" varchar(20) NOT NULL, "report_edit_rule" varchar(20) NOT NULL, "next_poll_at" datetime NULL, "polled_at" datetime NULL, "error" text NOT NULL, "error_at" datetime NULL, "allowed_hosts" text NOT NULL, "run_tests" bool NOT NULL, "suite_modes" text NOT NULL CHECK ((JSON_VALID("suite_modes") OR "suite_modes" IS NULL)), "test_network" bool NOT NULL, "test_variables" text NOT NULL, "compare_pages" bool NOT NULL, "probe" bool NOT NULL, "only_reached" bool NOT NULL, "base_branch" text NOT NULL);
INSERT INTO "watches_watch" VALUES(1,'Shop','local','/srv/shop','','main',0,0,1,'2027-01-02 17:46:36.830524',1,1,1,'Sell only what is in stock.','',1,1,0.6,'medium','','none',160,'rules','','',NULL,2.5,'["test_failure", "critical_risk", "breaking_merge"]','act_when_asked','ask',NULL,'2027-01-02 17:46:52.553189','',NULL,'',0,'{}',0,'gAAAAABrOTgMZY0GzGd8TG_h9LqkLKzcEM-yXF8q6i_lpgBRh18ZoDIkyu4S2ByN4mSC4REZTuuUsCNXPQZoUaoM4RCjgMIeu-wGRA5zu340Eqk3uRkXX9BuNt8R2T9k6U9rKN3U3IQN',0,1,0,'');
INSERT INTO "watches_watch" VALUES(2,'acme/shop','github','https://github.example/acme/shop','','main',0,0,0,'2027-01-02 17:46:56.299604',1,1,1,'','',1,1,0.6,'medium','','none',160,'rules','','',NULL,NULL,'["test_failure", "critical_risk", "breaking_merge"]','act_when_asked','ask',NULL,'2027-01-02 17:46:56.307085','',NULL,'',1,'{}',0,'',1,0,0,'');
CREATE UNIQUE INDEX "username_in_any_case" ON "accounts_user" ((LOWER("username")));
CREATE UNIQUE INDEX "one_owner" ON "accounts_user" ("role") WHERE "role" = 'owner';
CREATE INDEX "accounts_passwordattempt_counter_55f5dba6" ON "accounts_passwordattempt" ("counter");
CREATE INDEX "accounts_passwordattempt_at_eee1b86e" ON "accounts_passwordattempt" ("at");
CREATE INDEX "accounts_apitoken_user_id_bbee13e0" ON "accounts_apitoken" ("user_id");
CREATE UNIQUE INDEX "django_content_type_app_label_model_76bd3d3b_uniq" ON "django_content_type" ("app_label", "model");
CREATE UNIQUE INDEX "auth_group_permissions_group_id_permission_id_0cd325b0_uniq" ON "auth_group_permissions" ("group_id", "permission_id");
CREATE INDEX "auth_group_permissions_group_id_b120cbf9" ON "auth_group_permissions" ("group_id");
CREATE INDEX "auth_group_permissions_permission_id_84c5c92e" ON "auth_group_permissions" ("permission_id");
CREATE UNIQUE INDEX "auth_permission_content_type_id_codename_01ab375a_uniq" ON "auth_permission" ("content_type_id", "codename");
CREATE INDEX "auth_permission_content_type_id_2f476e4b" ON "auth_permission" ("content_type_id");
CREATE INDEX "success_index" ON "django_q_task" ("group", "name", "func") WHERE "success";
CREATE UNIQUE INDEX "one_memory_per_key" ON "watches_memory" ("watch_id", "kind", "key") WHERE NOT ("key" = '');
CREATE INDEX "watches_memory_author_id_9295713e" ON "watches_memory" ("author_id");
CREATE INDEX "watches_memory_watch_id_f79b4578" ON "watches_memory" ("watch_id");
CREATE INDEX "watches_branch_watch_id_6fa43192" ON "watches_branch" ("watch_id");
CREATE INDEX "watches_githublink_repository_id_c6df232b" ON "watches_githublink" ("repository_id");
CREATE INDEX "watches_githublink_connection_id_13bdbb1c" ON "watches_githublink" ("connection_id");
CREATE UNIQUE INDEX "one_delivery" ON "watches_delivery" ("link_id", "key") WHERE NOT ("key" = '');
CREATE INDEX "watches_delivery_due_at_b2b05477" ON "watches_delivery" ("due_at");
CREATE INDEX "watches_delivery_created_at_19e00559" ON "watches_delivery" ("created_at");
CREATE INDEX "watches_delivery_link_id_7f6bb5e6" ON "watches_delivery" ("link_id");
CREATE INDEX "watches_knownpull_link_id_757232db" ON "watches_knownpull" ("link_id");
CREATE INDEX "reviews_evidence_user_id_ed3a810e" ON "reviews_evidence" ("user_id");
CREATE INDEX "reviews_evidence_run_id_73fc8e79" ON "reviews_evidence" ("run_id");
CREATE INDEX "reviews_stage_run_id_3d696216" ON "reviews_stage" ("run_id");
CREATE INDEX "reviews_sto_run_id_082d10_idx" ON "reviews_storedfile" ("run_id", "path");
CREATE INDEX "reviews_storedartifact_job_id_9b0344a1" ON "reviews_storedartifact" ("job_id");
CREATE INDEX "reviews_note_run_id_49f3163a" ON "reviews_note" ("run_id");
CREATE INDEX "reviews_note_subject_id_ae1609b7" ON "reviews_note" ("subject_id");
CREATE INDEX "reviews_note_user_id_8c7352f0" ON "reviews_note" ("user_id");
CREATE UNIQUE INDEX "reviews_storedchapter_reviewed_by_storedchapter_id_user_id_8bb8f1f9_uniq" ON "reviews_storedchapter_reviewed_by" ("storedchapter_id", "user_id");
CREATE INDEX "reviews_storedchapter_reviewed_by_storedchapter_id_73fc35ca" ON "reviews_storedchapter_reviewed_by" ("storedchapter_id");
CREATE INDEX "reviews_storedchapter_reviewed_by_user_id_88b66ec5" ON "reviews_storedchapter_reviewed_by" ("user_id");
CREATE INDEX "reviews_publication_due_at_26fe150d" ON "reviews_publication" ("due_at");
CREATE INDEX "reviews_run_requested_by_id_8cd052f8" ON "reviews_run" ("requested_by_id");
CREATE INDEX "reviews_run_subject_id_c50d27f4" ON "reviews_run" ("subject_id");
CREATE INDEX "reviews_run_watch_i_8feaf9_idx" ON "reviews_run" ("watch_id", "id" DESC);
CREATE INDEX "reviews_run_watch_i_ff12aa_idx" ON "reviews_run" ("watch_id", "started_at");
CREATE INDEX "reviews_run_verdict_5e5430_idx" ON "reviews_run" ("verdict", "id" DESC);
CREATE INDEX "reviews_run_state_83565e_idx" ON "reviews_run" ("state", "heartbeat_at");
CREATE INDEX "reviews_run_head_co_8ed6c6_idx" ON "reviews_run" ("head_commit");
CREATE INDEX "reviews_evalcandidate_key_35eb182e" ON "reviews_evalcandidate" ("key");
CREATE INDEX "reviews_evalcandidate_run_id_a937c615" ON "reviews_evalcandidate" ("run_id");
CREATE INDEX "reviews_digestentry_day_75fc4fc9" ON "reviews_digestentry" ("day");
CREATE INDEX "reviews_digestentry_run_id_48645417" ON "reviews_digestentry" ("run_id");
CREATE INDEX "reviews_notification_watch_id_21b46274" ON "reviews_notification" ("watch_id");
CREATE INDEX "reviews_pendingpush_due_at_1c04cbd8" ON "reviews_pendingpush" ("due_at");
CREATE INDEX "reviews_pendingpush_device_id_2072ef49" ON "reviews_pendingpush" ("device_id");
CREATE INDEX "reviews_pendingpush_notification_id_2204f04b" ON "reviews_pendingpush" ("notification_id");
CREATE INDEX "reviews_outwardaction_run_id_33870df1" ON "reviews_outwardaction" ("run_id");
CREATE INDEX "reviews_out_state_940a6e_idx" ON "reviews_outwardaction" ("state", "updated_at");
CREATE INDEX "reviews_walkthrough_requested_by_id_4a50c021" ON "reviews_walkthrough" ("requested_by_id");
CREATE INDEX "reviews_walkthrough_run_id_e2d9c950" ON "reviews_walkthrough" ("run_id");
CREATE INDEX "reviews_wal_state_3fe543_idx" ON "reviews_walkthrough" ("state", "heartbeat_at");
CREATE INDEX "reviews_announcement_run_id_5cded5e8" ON "reviews_announcement" ("run_id");
CREATE INDEX "reviews_turn_watch_id_3a9dbd00" ON "reviews_turn" ("watch_id");
CREATE INDEX "reviews_device_user_id_a55939b2" ON "reviews_device" ("user_id");
CREATE INDEX "reviews_draftjob_run_id_d23da9c7" ON "reviews_draftjob" ("run_id");
CREATE INDEX "reviews_dra_state_17e63d_idx" ON "reviews_draftjob" ("state", "heartbeat_at");
CREATE INDEX "dismissals" ON "reviews_evidence" ("key") WHERE "kind" = 'not_a_risk';
CREATE INDEX "reviews_testjob_run_id_394baa59" ON "reviews_testjob" ("run_id");
CREATE INDEX "reviews_tes_state_e5d4a3_idx" ON "reviews_testjob" ("state", "heartbeat_at");
CREATE INDEX "reviews_subject_watch_id_b0d2fbe7" ON "reviews_subject" ("watch_id");
CREATE INDEX "reviews_subject_merged_into_id_9dcc6dbe" ON "reviews_subject" ("merged_into_id");
CREATE INDEX "reviews_sub_watch_i_e3dd8c_idx" ON "reviews_subject" ("watch_id", "latest_run_id" DESC);
CREATE INDEX "reviews_sub_verdict_0a79ed_idx" ON "reviews_subject" ("verdict", "latest_run_id" DESC);
CREATE INDEX "reviews_sub_watch_i_02843b_idx" ON "reviews_subject" ("watch_id", "verdict", "latest_run_id" DESC);
CREATE INDEX "reviews_sub_verdict_323cf6_idx" ON "reviews_subject" ("verdict", "closed_at", "latest_run_id" DESC);
CREATE INDEX "failed_by_hand" ON "reviews_subject" ("latest_run_id" DESC) WHERE "has_failure";
CREATE INDEX "django_session_expire_date_a5c62663" ON "django_session" ("expire_date");
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('django_migrations',60);
INSERT INTO "sqlite_sequence" VALUES('django_content_type',46);
INSERT INTO "sqlite_sequence" VALUES('auth_permission',184);
INSERT INTO "sqlite_sequence" VALUES('auth_group',0);
INSERT INTO "sqlite_sequence" VALUES('django_q_schedule',0);
INSERT INTO "sqlite_sequence" VALUES('reviews_storedartifact',6);
INSERT INTO "sqlite_sequence" VALUES('reviews_storedchapter',1);
INSERT INTO "sqlite_sequence" VALUES('reviews_run',5);
INSERT INTO "sqlite_sequence" VALUES('reviews_evalcandidate',1);
INSERT INTO "sqlite_sequence" VALUES('reviews_outwardaction',3);
INSERT INTO "sqlite_sequence" VALUES('reviews_walkthrough',2);
INSERT INTO "sqlite_sequence" VALUES('reviews_device',2);
INSERT INTO "sqlite_sequence" VALUES('reviews_draftjob',1);
INSERT INTO "sqlite_sequence" VALUES('reviews_testjob',7);
INSERT INTO "sqlite_sequence" VALUES('reviews_subject',4);
INSERT INTO "sqlite_sequence" VALUES('watches_watch',2);
INSERT INTO "sqlite_sequence" VALUES('accounts_user',2);
INSERT INTO "sqlite_sequence" VALUES('accounts_apitoken',2);
INSERT INTO "sqlite_sequence" VALUES('accounts_invite',2);
INSERT INTO "sqlite_sequence" VALUES('accounts_passwordattempt',2);
INSERT INTO "sqlite_sequence" VALUES('watches_branch',3);
INSERT INTO "sqlite_sequence" VALUES('watches_memory',2);
INSERT INTO "sqlite_sequence" VALUES('reviews_announcement',36);
INSERT INTO "sqlite_sequence" VALUES('django_q_ormq',46);
INSERT INTO "sqlite_sequence" VALUES('reviews_turn',15);
INSERT INTO "sqlite_sequence" VALUES('reviews_stage',33);
INSERT INTO "sqlite_sequence" VALUES('reviews_evidence',25);
INSERT INTO "sqlite_sequence" VALUES('reviews_storedfile',7);
INSERT INTO "sqlite_sequence" VALUES('reviews_notification',3);
INSERT INTO "sqlite_sequence" VALUES('reviews_pendingpush',6);
INSERT INTO "sqlite_sequence" VALUES('reviews_note',1);
INSERT INTO "sqlite_sequence" VALUES('reviews_storeddraft',3);
INSERT INTO "sqlite_sequence" VALUES('reviews_storedchapter_reviewed_by',1);
INSERT INTO "sqlite_sequence" VALUES('reviews_reportpage',1);
INSERT INTO "sqlite_sequence" VALUES('watches_githubconnection',1);
INSERT INTO "sqlite_sequence" VALUES('watches_delivery',15);
INSERT INTO "sqlite_sequence" VALUES('watches_knownpull',2);
INSERT INTO "sqlite_sequence" VALUES('reviews_forkapproval',1);
COMMIT;
